-- One row is a candidate with an upper bound below $min_count on its count. In the earlier baskets it is no more
-- frequent than its rarest subset, which has `min_subset_count` baskets less those that were appended.
SELECT * FROM (
    SELECT
        subsets.id,
        0 AS group_number,
        min(min_subset_count)
            - min(coalesce(counts.count, 0)) FILTER (WHERE position > 0)
            + min(coalesce(counts.count, 0)) FILTER (WHERE position = 0) AS count
    FROM $subsets LEFT JOIN $counts ON counts.id = subsets.subset_id
    GROUP BY subsets.id
) AS bounds
WHERE count < $min_count
