-- One row is a pair of frequent items that both have bitmaps over all baskets.
SELECT [a.item_id * 2, b.item_id * 2] AS literals
FROM $frequent_items AS a JOIN $frequent_items AS b ON b.item_id < a.item_id
WHERE a.item_id <= $last_common_item
