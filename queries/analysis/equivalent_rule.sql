-- The one row is a stored rule that says what X → Y does: both of its sides
-- match the same baskets. X → Y itself comes first.
SELECT rule_id, kind, boost, antecedent, consequent
FROM $rule_literals
WHERE kind IN ('partial', 'implication', 'simple')
    AND count = $count AND antecedent_count = $antecedent_count
    AND list_has_all($antecedent_closure, antecedent) AND list_has_all($rule_closure, consequent)
    AND CASE WHEN count = antecedent_count
        THEN list_has_all(consequent, $consequent) ELSE list_has_any(consequent, $consequent)
    END
ORDER BY antecedent = $antecedent AND consequent = $consequent DESC, consequent = $consequent DESC,
    antecedent = $antecedent DESC, rule_id, generator_index
LIMIT 1
