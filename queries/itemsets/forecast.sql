-- One row is a minimum count, and an upper bound on the next level's candidates: the pairs of sets that share
-- a parent.
SELECT min_count, coalesce(sum(child_count * (child_count - 1) // 2), 0) AS candidates
FROM (
    SELECT support_thresholds.min_count, count(level.id) AS child_count
    FROM (SELECT unnest($min_counts) AS min_count) AS support_thresholds
    LEFT JOIN $level ON level.count >= support_thresholds.min_count
    GROUP BY support_thresholds.min_count, level.parent
) AS parents
GROUP BY min_count
ORDER BY min_count
