-- One row is one of $names in a basket that stands for `weight`.
SELECT entries.basket, items.item, entries.weight
FROM (SELECT basket, unnest(items) AS item_id, weight FROM $numbered_baskets) AS entries
JOIN $items ON items.item_id = entries.item_id
WHERE items.item IN ($names)
