-- One row is a literal of the rule. A basket holds it when `bitmask & mask = expected_bits`.
-- `subset_bit` is the literal's bit in the number of a subset of the rule.
SELECT
    literal,
    list_contains($antecedent, literal) AS in_antecedent,
    CAST(1 AS BIGINT) << (row_number() OVER (ORDER BY literal) - 1) AS subset_bit,
    coalesce(marker.bit, 0) AS unknown_mask,
    item_bit.bit | unknown_mask AS mask,
    CASE WHEN literal % 2 = 0 THEN item_bit.bit ELSE 0 END AS expected_bits
FROM (SELECT unnest($literals) AS literal) AS literals
JOIN $run_items ON run_items.item_id = literal // 2
JOIN $item_bits AS item_bit ON item_bit.item_id = run_items.item_id
LEFT JOIN $item_bits AS marker ON marker.item_id = run_items.unknown_id
