-- One row is a row of statistics/control_totals.sql, over the earlier and the appended baskets.
SELECT
    control,
    basket_date,
    basket_value,
    band,
    CAST(sum(count) AS BIGINT) AS count,
    CAST(sum(line_count) AS BIGINT) AS line_count,
    CAST(sum(pair_count) AS BIGINT) AS pair_count
FROM (FROM $outdated UNION ALL BY NAME FROM $appended) AS parts
GROUP BY ALL
