-- One row is a pair that is expected within customers, with its Poisson test. See customer_counts.sql.
SELECT
    item_a,
    item_b,
    false AS is_upper,
    coalesce(sum(count) FILTER (WHERE group_number = 0), 0) AS observed,
    sum(count) FILTER (WHERE group_number = 1) / 1e6 / $margin AS mean
FROM $pairs JOIN $counts ON counts.id = pairs.id
GROUP BY item_a, item_b
HAVING mean IS NOT NULL
