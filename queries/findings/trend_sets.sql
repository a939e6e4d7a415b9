-- One row is an itemset to test for a trend: a bundle, or one of the most significant pairs.
SELECT * FROM $bundle_sets
UNION
(SELECT * FROM $itemsets WHERE len(literals) = 2 ORDER BY id LIMIT $max_pair_count)
