-- The one row is a stored rule that covers the simple rule G → y: its antecedent is within cl(G),
-- its consequent has y, and it is at least as confident.
SELECT antecedent, consequent
FROM $rule_literals
WHERE kind IN ('partial', 'implication')
    AND list_has_all($closure, antecedent) AND list_has_all(consequent, $consequent)
    AND CAST(count AS HUGEINT) * $confidence_denominator >= CAST(antecedent_count AS HUGEINT) * $confidence_numerator
ORDER BY antecedent_count, rule_id, generator_index
LIMIT 1
