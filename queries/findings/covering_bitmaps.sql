-- One row is a block of the bitmap of a rule's antecedent. A literal has no row for a block that is all zero.
SELECT literals.rank AS node, literals.target, bitmaps.block, bit_and(bitmaps.word) AS word
FROM $bitmaps
JOIN $literals ON literals.literal = bitmaps.bitmap_id
GROUP BY literals.rank, literals.target, literals.length, bitmaps.block
HAVING count(*) = literals.length
