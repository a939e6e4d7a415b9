-- The one row sums them up.
SELECT
    CAST(coalesce(sum(weight * $size), 0) AS BIGINT) AS entries,
    CAST(coalesce(sum(weight), 0) AS BIGINT) AS baskets,
    count(*) AS row_count,
    max(weight) AS max_weight,
    max($size) AS max_size
FROM $baskets
