-- One row is a block of the bitmap of a prefix, made from its parent's and one more
-- literal's. Blocks stream from prefix to prefix, and are never stored.
SELECT plan.node, prefix.block, (prefix.word & bitmaps.word) AS word
FROM $prefixes AS prefix
JOIN $plan ON plan.parent = prefix.node AND plan.depth = $depth
JOIN $bitmaps ON bitmaps.bitmap_id = plan.bitmap_id AND bitmaps.block = prefix.block
WHERE or_words(prefix.word) <> 0
