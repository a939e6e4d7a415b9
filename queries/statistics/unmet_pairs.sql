-- One row is a pair of frequent items that never meet, and are common enough for that to be tested.
SELECT a.item_id AS item_a, b.item_id AS item_b, 0 AS count
FROM $item_vectors AS a
JOIN $item_vectors AS b ON b.norm >= $min_expected / a.norm
ANTI JOIN $pair_counts ON item_a = a.item_id AND item_b = b.item_id
WHERE b.item_id < a.item_id
