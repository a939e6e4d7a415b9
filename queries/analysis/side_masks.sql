-- The one row tests a basket for each side of the rule: `bitmask & mask = bits`. The antecedent's
-- test also requires that the consequent's items are known.
SELECT
    bit_or(CASE WHEN in_antecedent THEN mask ELSE unknown_mask END) AS antecedent_mask,
    bit_or(CASE WHEN in_antecedent THEN expected_bits ELSE 0 END) AS antecedent_bits,
    bit_or(CASE WHEN in_antecedent THEN 0 ELSE mask END) AS consequent_mask,
    bit_or(CASE WHEN in_antecedent THEN 0 ELSE expected_bits END) AS consequent_bits
FROM $literal_masks
