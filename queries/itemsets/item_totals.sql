-- The one row counts the items, and those chosen for negation.
SELECT
    coalesce(max(items.item_id) FILTER (WHERE item_counts.count >= $min_count), 0) AS last_frequent_item,
    count(*) AS items,
    count(*) FILTER (WHERE $is_negated) AS negations,
    count(*) FILTER (WHERE $is_negated AND items.kind = 'value') > 0 AS negates_values
FROM $items JOIN $item_counts ON item_counts.item_id = items.item_id
WHERE items.kind <> 'unknown'
