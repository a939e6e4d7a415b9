-- One row is an item that a name refers to: by code, else by label, else by column.
SELECT item_id, item
FROM $items
WHERE (kind <> 'unknown' AND $name IN (item, label)) OR ($columns AND attribute = $name)
QUALIFY rank() OVER (ORDER BY item = $name AND attribute IS NULL DESC) = 1
ORDER BY item = $name DESC, item_id
