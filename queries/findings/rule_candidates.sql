-- One row is a significant rule that could be a finding: it starts from a present item, has no
-- near-universal literal, concludes only presence or only absence, and has any confidence that was given.
WITH universal AS (
    SELECT coalesce(list(literal), []) AS literals FROM $literals WHERE count >= $universal_count
),

rules AS (
    SELECT
        *,
        list_bool_or(list_transform(conclusion, LAMBDA x: x % 2 = 0)) AS concludes_presence,
        list_bool_or(list_transform(conclusion, LAMBDA x: x % 2 = 1)) AS concludes_absence
    FROM $rules CROSS JOIN universal
    WHERE is_significant AND NOT antecedent_negated
        AND NOT list_has_any(generator || conclusion, universal.literals)
        AND list_bool_or(list_transform(generator, LAMBDA x: x % 2 = 0))
)

SELECT
    CASE kind WHEN 'cpir' THEN 'cpir_rules' WHEN 'bundle' THEN 'bundles' ELSE 'rules' END AS origin,
    CASE WHEN kind <> 'bundle' THEN rule_id END AS rule_id,
    CASE WHEN concludes_presence AND NOT consequent_negated THEN 'together' ELSE 'instead' END AS section,
    generator AS antecedent, conclusion AS consequent, consequent_negated,
    count, confidence, lift, p_adjusted, adjusted_expected, adjusted_lift, q_value, adjusted_log_p
FROM rules
WHERE concludes_presence <> concludes_absence
    AND (section = 'together' OR $includes_negative_rules)
    AND CAST(count AS HUGEINT) * $confidence_denominator >= CAST(antecedent_count AS HUGEINT) * $confidence_numerator
