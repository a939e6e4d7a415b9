-- One row is a rule of the boost or the classic method, as it is stored.
SELECT
    rule_id, kind, rule, antecedent, antecedent_absent, consequent, consequent_absent, generators,
    count, antecedent_count, consequent_count, support, confidence, lift, leverage, conviction, cpir,
    boost, p_value, log10_p, p_adjusted, size_explained,
    adjusted_lift, q_value, explained_by, is_productive, is_significant
FROM $named
WHERE kind NOT IN ('cpir', 'bundle')
