-- One row is a block of the uncovered baskets that match a rule: with its target if bitmap_id is even, else without.
SELECT rule_bitmaps.node, uncovered.bitmap_id, uncovered.block, (rule_bitmaps.word & uncovered.word) AS word
FROM $rule_bitmaps
JOIN $uncovered ON uncovered.block = rule_bitmaps.block AND uncovered.bitmap_id // 2 = rule_bitmaps.target // 2
