-- The one row is an item of the run, with its count.
SELECT item, label, count, count / $n AS support
FROM $items JOIN $item_counts USING (item_id)
WHERE item_id = $item_id
