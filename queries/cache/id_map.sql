-- One row is an item of the earlier run, and an item that one of its values now stands for: NULL if none.
SELECT old_keys.item_id AS old_id, new_keys.item_id AS new_id
FROM $old_keys LEFT JOIN $new_keys ON new_keys.key = old_keys.key
UNION
SELECT 0, 0
