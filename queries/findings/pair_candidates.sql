-- One row is a positive pair that also passes Fisher's test, or a pair of substitutes, in the columns of
-- rule_candidates.sql.
SELECT
    'item_pairs' AS origin, 'together' AS section, antecedent, consequent, count, confidence, lift,
    exp(least(log_p + log_tests, 0)) AS p_adjusted, adjusted_expected, adjusted_lift, q_value, adjusted_log_p
FROM $pair_rules
WHERE least(log_p + log_tests, 0) <= $log_alpha
UNION ALL
SELECT
    'substitutes', 'instead', [item_id_a * 2], [item_id_b * 2], count, NULL, count / expected,
    p_adjusted, adjusted_expected, adjusted_lift, q_value, adjusted_log_p
FROM $substitutes
