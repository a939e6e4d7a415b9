-- The one row lists each item's marker of a missing value, by item_id, as far as any item has one.
SELECT coalesce(list(unknown_id ORDER BY item_id), []) AS unknown_ids
FROM $items
WHERE item_id <= (SELECT max(item_id) FROM $items WHERE unknown_id IS NOT NULL AND kind <> 'unknown')
