-- The one row is the stored classic or CPIR rule with these sides.
SELECT rule_id
FROM $rule_literals
WHERE kind = $kind
    AND list_transform(antecedent, LAMBDA x: x + CAST(antecedent_negated AS INTEGER)) = $antecedent
    AND list_transform(consequent, LAMBDA x: x + CAST(consequent_negated AS INTEGER)) = $consequent
