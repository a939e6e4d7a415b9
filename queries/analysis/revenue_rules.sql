-- One row is a listed rule: the literals that a basket must hold, and the items of a negated side, of
-- which it must lack one. Rules with the same literals and negated items share an id.
SELECT *, CAST(dense_rank() OVER (ORDER BY literals, negated_items) AS INTEGER) AS id
FROM (
    SELECT
        rule_id,
        list_reverse_sort(
            CASE WHEN antecedent_negated THEN [] ELSE antecedent END
                || CASE WHEN consequent_negated THEN [] ELSE consequent END
        ) AS literals,
        list_transform(
            CASE WHEN antecedent_negated THEN antecedent WHEN consequent_negated THEN consequent ELSE [] END,
            LAMBDA x: x // 2
        ) AS negated_items
    FROM $rule_literals
    WHERE generator_index = 1 AND origin = $origin AND rule_id IN (SELECT rule_id FROM $matching)
) AS rules
