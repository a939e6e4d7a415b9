-- The one value is a lower bound on the number of baskets in which any `$length` frequent items are all
-- known.
SELECT greatest($n - coalesce(sum(count), 0), 1)
FROM (
    SELECT count FROM $item_counts
    WHERE item_id IN (
        SELECT unknown_id FROM $items JOIN $item_counts USING (item_id) WHERE count >= $min_count
    )
    ORDER BY count DESC
    LIMIT $length
) AS unknowns
