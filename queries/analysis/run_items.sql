-- One row is an item with its counts.
SELECT items.*, item_counts.count, item_counts.known_count
FROM $items JOIN $item_counts ON item_counts.item_id = items.item_id
