-- Reads a run's rules. One row: a literal of a rule.
WITH rules AS (
    SELECT * FROM sqlmine_store.rules WHERE run_id = $run
),

literals AS (
    SELECT rule_id, 'antecedent' AS side, unnest(antecedent) AS item, FALSE AS absent FROM rules
    UNION ALL
    SELECT rule_id, 'antecedent', unnest(antecedent_absent), TRUE FROM rules
    UNION ALL
    SELECT rule_id, 'consequent', unnest(consequent), FALSE FROM rules
    UNION ALL
    SELECT rule_id, 'consequent', unnest(consequent_absent), TRUE FROM rules
)

SELECT
    rule_id, -- The rule, in rules
    side, -- antecedent or consequent
    item, -- The item, as it appears in the source
    absent, -- Whether the literal is the item's absence
    label_by_item[item] AS label -- The item's label
FROM literals CROSS JOIN $labels
ORDER BY rule_id, side, item
