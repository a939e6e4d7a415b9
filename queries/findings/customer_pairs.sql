-- One row is a pair to count within customers. bit_b is item_b's bit of the bitmask, or 0 if it has none.
SELECT id, item_a, item_b, CASE WHEN item_b <= $bitmask_size THEN CAST(1 AS BIGINT) << (item_b - 1) ELSE 0 END AS bit_b
FROM (SELECT id, literals[1] // 2 AS item_a, literals[2] // 2 AS item_b FROM $sets) AS pairs
