-- One row is a basket in projection_item 0, the whole table, narrowed to the items that may be required.
SELECT
    0 AS projection_item,
    (batch.item_bitmask & partners.item_bitmask) AS item_bitmask,
    CASE WHEN $last_item > $bitmask_size
        THEN list_filter(batch.items, LAMBDA x: x <= $last_item)
        ELSE CAST([] AS INTEGER[])
    END AS remaining_items,
    batch.group_number,
    batch.weight
FROM (SELECT item_bitmask, items, $group_number AS group_number, weight FROM $baskets WHERE $in_batch) AS batch
CROSS JOIN $partners
