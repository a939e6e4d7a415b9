-- One row is a minimum count, and a lower bound on the pairs of frequent items that occur together.
-- Among the baskets of one size, some basket holds at least the mean number of frequent items.
WITH thresholds AS (
    SELECT unnest($min_counts) AS min_count
),

means AS (
    SELECT thresholds.min_count, sum(item_sizes.count) // min(baskets.count) AS frequent_item_count
    FROM $item_sizes
    JOIN $item_counts ON item_counts.item_id = item_sizes.item_id
    JOIN $item_sizes AS baskets ON baskets.item_id = 0 AND baskets.size = item_sizes.size
    JOIN thresholds ON item_counts.count >= thresholds.min_count
    GROUP BY thresholds.min_count, item_sizes.size
)

SELECT min_count, coalesce(max(frequent_item_count * (frequent_item_count - 1) // 2), 0) AS pair_count
FROM thresholds LEFT JOIN means USING (min_count)
GROUP BY min_count
ORDER BY min_count
