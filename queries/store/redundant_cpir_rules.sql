-- One row: a CPIR rule that repeats another rule, and that listings omit.
-- ¬A ⇒ ¬B mirrors B ⇒ A. Any other is redundant if $rules has a rule with the same two sides.
WITH rule_sides AS (
    SELECT
        consequent,
        consequent_absent,
        unnest(list_append(generators, {'items': antecedent, 'items_absent': antecedent_absent})) AS generator
    FROM $rules
),

cpir_sides AS (
    -- ¬(a, b) means not both, which `rules` cannot express: its absent items are each absent.
    SELECT
        rule_id,
        CASE WHEN antecedent_negated THEN [] ELSE antecedent END AS antecedent,
        CASE WHEN antecedent_negated THEN antecedent ELSE [] END AS antecedent_absent,
        CASE WHEN consequent_negated THEN [] ELSE consequent END AS consequent,
        CASE WHEN consequent_negated THEN consequent ELSE [] END AS consequent_absent
    FROM $cpir_rules
    WHERE (NOT antecedent_negated OR len(antecedent) = 1) AND (NOT consequent_negated OR len(consequent) = 1)
)

SELECT rule_id FROM $cpir_rules WHERE antecedent_negated AND consequent_negated
UNION
SELECT rule_id
FROM cpir_sides
SEMI JOIN rule_sides
    ON rule_sides.generator.items = cpir_sides.antecedent
    AND rule_sides.generator.items_absent = cpir_sides.antecedent_absent
    AND rule_sides.consequent = cpir_sides.consequent
    AND rule_sides.consequent_absent = cpir_sides.consequent_absent
