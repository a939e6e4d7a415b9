-- One row is a minimum count, and the number of splits of the `$sets` that reach it.
SELECT thresholds.min_count, coalesce(sum((CAST(1 AS BIGINT) << len(sets.literals)) - 2), 0) AS split_count
FROM (SELECT unnest($min_counts) AS min_count) AS thresholds
LEFT JOIN $sets ON sets.count >= thresholds.min_count
GROUP BY thresholds.min_count
ORDER BY thresholds.min_count
