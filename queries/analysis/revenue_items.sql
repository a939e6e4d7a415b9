-- One row is an item that some rule names, in the columns of findings/bundle_items.sql.
SELECT item_id AS member_id, item
FROM $items
WHERE item_id IN (SELECT unnest(list_transform(literals, LAMBDA x: x // 2) || negated_items) FROM $revenue_sets)
