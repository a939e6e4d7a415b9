-- One row is a projection_item, and the items that are required in it: those of the item_bitmask as a word and as a
-- list, and those of the remaining_items.
SELECT
    projection_item,
    CAST(sum(CASE WHEN item_id BETWEEN 1 AND $bitmask_size THEN CAST(1 AS BIGINT) << (item_id - 1) ELSE 0 END) AS BIGINT) AS item_bitmask,
    list_filter(list(item_id), LAMBDA x: x BETWEEN 1 AND $bitmask_size) AS bitmask_items,
    list_filter(list(item_id), LAMBDA x: x > $bitmask_size AND x <> projection_item) AS remaining_items
FROM (SELECT projection_item, CAST(literal // 2 AS INTEGER) AS item_id FROM $bitmap_index WHERE literal % 2 = 0) AS required
GROUP BY projection_item
