-- The one row is the run's assessment of a stored rule. A run stored in format 1 has none.
SELECT significant AS is_significant, is_productive, explained_by, adjusted_lift, q_value, p_adjusted
FROM $rule_literals
WHERE origin = $origin AND rule_id = $rule_id AND generator_index = 1 AND is_productive IS NOT NULL
