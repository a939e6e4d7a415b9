-- The one row says how one column varies within the sampled baskets, and between them.
SELECT
    $column_index AS column_index,
    count(low) AS distinct_count,
    CAST(coalesce(sum(basket_count), 0) AS BIGINT) AS basket_count,
    CAST(coalesce(sum(multiline_count), 0) AS BIGINT) AS multiline_count,
    CAST(coalesce(sum(varying_count), 0) AS BIGINT) AS varying_count,
    CAST(coalesce(sum(next_day_count), 0) AS BIGINT) AS next_day_count,
    CAST(coalesce(sum(numbered_count), 0) AS BIGINT) AS numbered_count,
    CAST(sum(CAST(hash(first_basket, basket_count) >> 33 AS BIGINT)) AS BIGINT) AS partition_hash
FROM (
    SELECT
        low,
        min(basket) AS first_basket,
        count(*) AS basket_count,
        count(CASE WHEN line_count > 1 THEN 1 END) AS multiline_count,
        count(CASE WHEN high <> low THEN 1 END) AS varying_count,
        count(CASE WHEN $is_next_day THEN 1 END) AS next_day_count,
        -- The lines count up as 1, 2, 3, or as 10, 20, 30, or from 0.
        count(CASE
            WHEN first_number IN (1, 10, 1000, 10000) AND last_number = first_number * line_count THEN 1
            WHEN first_number = 0 AND last_number = line_count - 1 THEN 1
        END) AS numbered_count
    FROM (
        SELECT
            basket,
            count(*) AS line_count,
            min(cell) AS low,
            max(cell) AS high,
            min(number) AS first_number,
            max(number) AS last_number
        FROM (
            SELECT basket, $cell AS cell, $number AS number FROM $sample_rows
        ) AS cells
        GROUP BY basket
    ) AS by_basket
    GROUP BY low
) AS by_value
