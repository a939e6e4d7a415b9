-- One row is a block of the baskets that stay uncovered after the rules in `ranks`, at most one for each target.
SELECT uncovered.bitmap_id, uncovered.block, (uncovered.word & (~coalesce(selected.word, 0))) AS word
FROM $uncovered
LEFT JOIN (SELECT * FROM $rule_bitmaps WHERE node IN ($ranks)) AS selected
    ON selected.block = uncovered.block AND selected.target // 2 = uncovered.bitmap_id // 2
