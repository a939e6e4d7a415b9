-- One row is a basket of a known customer, and an item of the pairs that it holds.
SELECT lines.customer, lines.band, lines.weight, lines.item_bitmask, lines.items, lines.item_id
FROM (SELECT customer, band, weight, item_bitmask, items, unnest(items) AS item_id FROM $baskets) AS lines
JOIN $paired_items ON paired_items.item_id = lines.item_id
UNION ALL
SELECT baskets.customer, baskets.band, baskets.weight, baskets.item_bitmask, baskets.items, bits.item_id
FROM $baskets
JOIN (SELECT item_id FROM $paired_items WHERE item_id <= $bitmask_size) AS bits
    ON ((baskets.item_bitmask >> (bits.item_id - 1)) & 1) = 1
