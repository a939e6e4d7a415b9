-- One row: a rule with its verdict, and with the shortest generator as its antecedent.
SELECT
    origin, rule_id, default_rank, redundant, kind,
    coalesce(generators[1].items, antecedent) AS antecedent,
    coalesce(generators[1].items_absent, []) AS antecedent_absent,
    coalesce(antecedent_negated, FALSE) AS antecedent_negated,
    consequent,
    coalesce(consequent_absent, []) AS consequent_absent,
    coalesce(consequent_negated, FALSE) AS consequent_negated,
    count, antecedent_count, consequent_count,
    coalesce(known_count, $n) AS known_count,
    confidence, lift, adjusted_lift, boost, cpir, p_adjusted, q_value,
    coalesce(explained_by, CASE WHEN size_explained THEN 'basket size' END) AS control,
    CASE
        WHEN background THEN 'background'
        WHEN significant THEN 'reliable'
        WHEN control IS NOT NULL THEN 'explained'
        WHEN NOT is_productive AND greatest(p_adjusted, q_value) <= $alpha THEN 'superfluous'
        ELSE 'chance'
    END AS verdict
FROM $all_rules
