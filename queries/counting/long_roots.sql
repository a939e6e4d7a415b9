-- One row is a block of the bitmap of a root that holds several literals. A literal with no
-- row for a block has only zeros there.
SELECT node, block, bit_and(literals.word) AS word
FROM $literals
GROUP BY node, block
HAVING count(*) = $length
