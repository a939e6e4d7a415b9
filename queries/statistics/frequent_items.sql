-- One row is a frequent item.
SELECT item_id, count, known_count, attribute
FROM $item_counts JOIN $items USING (item_id)
WHERE count >= $min_count AND kind <> 'unknown'
