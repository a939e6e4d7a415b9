-- One row is a stored rule with the four sets that give its 2×2
-- table. A CPIR rule counts only the baskets in which its items are known. A rule about a
-- column that gives the group differs by definition, and is left out.
SELECT
    origin, rule_id, kind, rule, antecedent_negated, consequent_negated, is_productive,
    list_sort(list_transform(antecedent || consequent, LAMBDA x: x // 2)) AS itemset,
    len(list_filter(antecedent || consequent, LAMBDA x: x % 2 = 1))
        + CAST(antecedent_negated AS INTEGER) + CAST(consequent_negated AS INTEGER) AS negation_count,
    kind = 'cpir' AND rule_id IN (SELECT rule_id FROM $redundant_cpir_rules) AS is_redundant,
    list_transform(
        [[], antecedent, consequent, antecedent || consequent],
        LAMBDA side: list_reverse_sort(side || known)
    ) AS sets
FROM (
    SELECT *, CASE WHEN kind = 'cpir' THEN list_transform(unknown_ids, LAMBDA x: x * 2 + 1) ELSE [] END AS known
    FROM $rule_literals
    WHERE generator_index = 1
) AS rules
WHERE NOT list_has_any(
    itemset,
    (SELECT coalesce(list(item_id), []) FROM $items WHERE list_contains($group_inputs, lower(attribute)))
)
