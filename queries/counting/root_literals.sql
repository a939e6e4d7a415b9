-- One row is a block of the bitmap of a literal of a root.
SELECT plan.node, bitmaps.block, bitmaps.word AS word
FROM $bitmaps
JOIN $plan ON plan.bitmap_id = bitmaps.bitmap_id AND plan.depth = 1
