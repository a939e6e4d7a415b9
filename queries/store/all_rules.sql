-- One row: a rule of `rules` or `cpir_rules`, in the terms that they share.
WITH both_tables AS (
    SELECT
        *,
        'rules' AS origin,
        list_concat(antecedent, antecedent_absent) AS left_items,
        list_concat(consequent, consequent_absent) AS right_items,
        len(antecedent_absent) + len(consequent_absent) > 0 AS negative,
        len(generators[1].items) + len(generators[1].items_absent) = 0 AS background,
        FALSE AS redundant
    FROM $rules
    UNION ALL BY NAME
    SELECT
        *,
        'cpir_rules' AS origin,
        'cpir' AS kind,
        antecedent AS left_items,
        consequent AS right_items,
        -- ¬A ⇒ ¬B says that A and B go together.
        antecedent_negated <> consequent_negated AS negative,
        FALSE AS background,
        rule_id IN (SELECT rule_id FROM $redundant_cpir_rules) AS redundant
    FROM $cpir_rules
),

assessed AS (
    -- A run stored in format 1 has no is_significant.
    SELECT *, coalesce(is_significant, p_adjusted <= $alpha AND size_explained IS NOT TRUE, FALSE) AS significant
    FROM both_tables
)

SELECT
    *,
    row_number() OVER (
        ORDER BY redundant, significant DESC, is_productive IS FALSE, background, origin DESC, rule_id
    ) AS default_rank
FROM assessed
