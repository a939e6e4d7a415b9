-- One row is a pair with a rare item that reaches the support or, with $keep_unlikely, that chance gives a basket.
SELECT rare_pairs.*
FROM $rare_pairs
JOIN $item_counts AS a ON a.item_id * 2 = rare_pairs.anchor
JOIN $item_counts AS b ON b.item_id * 2 = rare_pairs.partner
WHERE rare_pairs.count >= $min_support_count OR ($keep_unlikely AND a.count * b.count >= $n)
