-- One row is a stratum. Two items with a and b baskets in it are expected to meet a·b·pair_weight times.
SELECT
    control,
    stratum,
    CAST(sum(count) AS BIGINT) AS basket_count,
    CAST(sum(line_count) AS BIGINT) AS line_count,
    CASE WHEN $is_size_controlled THEN sum(pair_count) / greatest(sum(totals.line_count), 1) ** 2 ELSE 1 / sum(count) END AS pair_weight
FROM $totals
GROUP BY control, stratum
