-- One row is a minimum count, and an estimate of the pairs that must be counted over bitmaps at it.
SELECT min_count, common_count * (common_count - 1) // 2 + negated_count * rare_count AS candidates
FROM (
    SELECT
        support_thresholds.min_count,
        count(id) FILTER (WHERE id % 2 = 0 AND id // 2 > $last_common_item) AS rare_count,
        count(id) - rare_count AS common_count,
        count(id) FILTER (WHERE id % 2 = 1) AS negated_count
    FROM (SELECT unnest($min_counts) AS min_count) AS support_thresholds
    LEFT JOIN $level ON level.count >= support_thresholds.min_count
    GROUP BY support_thresholds.min_count
) AS singletons
ORDER BY min_count
