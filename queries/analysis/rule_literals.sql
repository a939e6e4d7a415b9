-- One row is a stored rule and one of its generators, with its sides as lists of literals.
-- `generator_index` 1 is the generator that the rule's text shows.
WITH both_tables AS (
    SELECT *, 'rules' AS origin FROM $rules
    UNION ALL BY NAME
    SELECT *, 'cpir_rules' AS origin, 'cpir' AS kind, [{'items': antecedent, 'items_absent': []}] AS generators
    FROM $cpir_rules
),

rule_generators AS (
    SELECT *, unnest(generators) AS generator, generate_subscripts(generators, 1) AS generator_index FROM both_tables
),

members AS (
    SELECT origin, rule_id, generator_index, true AS in_antecedent, 0 AS absent, unnest(generator.items) AS item FROM rule_generators
    UNION ALL
    SELECT origin, rule_id, generator_index, true, 1, unnest(generator.items_absent) FROM rule_generators
    UNION ALL
    SELECT origin, rule_id, generator_index, false, 0, unnest(consequent) FROM rule_generators
    UNION ALL
    SELECT origin, rule_id, generator_index, false, 1, unnest(consequent_absent) FROM rule_generators
),

sides AS (
    SELECT
        origin,
        rule_id,
        generator_index,
        list_reverse_sort(coalesce(list(item_id * 2 + absent) FILTER (WHERE in_antecedent), [])) AS antecedent,
        list_reverse_sort(list(item_id * 2 + absent) FILTER (WHERE NOT in_antecedent)) AS consequent,
        list_distinct(list(unknown_id)) AS unknown_ids
    FROM members JOIN $items ON items.item = members.item
    GROUP BY origin, rule_id, generator_index
)

SELECT
    sides.*,
    coalesce(antecedent_negated, false) AS antecedent_negated,
    coalesce(consequent_negated, false) AS consequent_negated,
    kind, rule, count, antecedent_count, confidence, boost,
    adjusted_lift, q_value, p_adjusted, is_productive,
    -- A run stored in format 1 has neither explained_by nor is_significant.
    coalesce(explained_by, CASE WHEN size_explained THEN 'basket size' END) AS explained_by,
    coalesce(is_significant, p_adjusted <= $alpha AND size_explained IS NOT true, false) AS significant
FROM sides JOIN both_tables USING (origin, rule_id)
