-- One row is a combination of the rule's items: the subset bits of the literals that it satisfies,
-- whether all of the items are known in it, and its number of baskets.
SELECT
    bit_or(CASE WHEN (bitmask & mask) = expected_bits THEN subset_bit ELSE 0 END) AS subset_bits,
    bool_and((bitmask & mask) = expected_bits OR NOT in_antecedent) AS holds_antecedent,
    bool_and((bitmask & mask) = expected_bits OR in_antecedent) AS holds_consequent,
    bool_and((bitmask & unknown_mask) = 0) AS is_known,
    count
FROM (
    SELECT bitmask, count FROM $bitmask_counts
    UNION ALL
    SELECT 0, CAST($n - coalesce(sum(count), 0) AS BIGINT) FROM $bitmask_counts
) AS all_bitmasks
CROSS JOIN $literal_masks
GROUP BY bitmask, count
