-- One row is a CPIR rule, as it is stored.
SELECT
    rule_id, rule, antecedent, antecedent_negated, consequent, consequent_negated,
    count, antecedent_count, consequent_count, n AS known_count, support, confidence, lift,
    leverage AS interest, cpir, p_value, log10_p, p_adjusted, size_explained,
    adjusted_lift, q_value, explained_by, is_productive, is_significant
FROM $named
WHERE kind = 'cpir'
