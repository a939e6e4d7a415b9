-- One row is a basket in the projection_item of one of its rare items, narrowed to that item's partners.
-- Sets with that item are counted over these few rows alone.
SELECT
    anchored.projection_item,
    (anchored.item_bitmask & partners.item_bitmask) AS item_bitmask,
    list_filter(partners.remaining_items, LAMBDA x: list_contains(anchored.items, x)) AS remaining_items,
    anchored.group_number,
    anchored.weight
FROM (SELECT unnest(items) AS projection_item, items, item_bitmask, $group_number AS group_number, weight FROM $baskets) AS anchored
JOIN $partners ON partners.projection_item = anchored.projection_item
