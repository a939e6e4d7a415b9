-- One row is an item of $paired_items. The product of two items' size_factor approximates their expected
-- count, given the sizes of their baskets where size is a control.
WITH totals AS (
    SELECT item_id, sum(count * (size - 1)) AS partner_count, sum(count * size * (size - 1)) AS pair_count
    FROM $item_sizes
    GROUP BY item_id
)

SELECT
    item_id,
    paired_items.count,
    CASE
        WHEN $is_size_controlled THEN partner_count / sqrt(greatest((SELECT pair_count FROM totals WHERE item_id = 0), 1))
        ELSE paired_items.count / sqrt($n)
    END AS size_factor
FROM $paired_items JOIN totals USING (item_id)
