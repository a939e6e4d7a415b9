-- One row is a block of a negated item's bitmap: the baskets of the projection_item in which the item is
-- neither present nor unknown.
SELECT
    negation.bitmap_id,
    all_baskets.block,
    (all_baskets.word & (~(coalesce(present.word, 0) | coalesce(missing.word, 0)))) AS word
FROM $bitmaps AS all_baskets
JOIN $bitmap_index AS negation ON negation.projection_bitmap_id = all_baskets.bitmap_id
LEFT JOIN $bitmaps AS present
    ON present.bitmap_id = negation.bitmap_id - 1 AND present.block = all_baskets.block
LEFT JOIN $bitmaps AS missing
    ON missing.bitmap_id = negation.unknown_bitmap_id AND missing.block = all_baskets.block
WHERE negation.literal % 2 = 1
