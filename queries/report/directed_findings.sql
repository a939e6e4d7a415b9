-- One row: a finding other than a pair of substitutes, with its two sides, its confidence and its baseline.
WITH findings AS (
    SELECT * FROM $findings WHERE origin <> 'substitutes'
),

-- A pair or a bundle is no stored rule. Its antecedent is the item whose count gives its confidence.
item_sides AS (
    SELECT
        position,
        list(
            {'item': item, 'count': items.count}
            ORDER BY abs(members.count / items.count - confidence), item
        ) AS members
    FROM (
        SELECT position, count, confidence, unnest(items) AS item
        FROM findings
        WHERE origin IN ('item_pairs', 'bundles')
    ) AS members
    JOIN $items USING (item)
    GROUP BY position
)

SELECT
    findings.* EXCLUDE (confidence),
    coalesce(rules.antecedent, [members[1].item]) AS antecedent,
    coalesce(rules.antecedent_absent, []) AS antecedent_absent,
    coalesce(rules.antecedent_negated, FALSE) AS antecedent_negated,
    coalesce(rules.consequent, list_transform(members[2:], lambda x: x.item), findings.items) AS consequent,
    coalesce(rules.consequent_absent, []) AS consequent_absent,
    coalesce(rules.consequent_negated, FALSE) AS consequent_negated,
    coalesce(rules.known_count, $n) AS known_count,
    coalesce(rules.confidence, findings.count / members[1].count, findings.confidence) AS confidence,
    CASE
        WHEN origin = 'item_pairs' THEN members[2].count / $n
        ELSE coalesce(rules.consequent_count / rules.known_count, findings.confidence / findings.lift)
    END AS baseline
FROM findings
LEFT JOIN $rules USING (origin, rule_id)
LEFT JOIN item_sides USING (position)
WHERE section = 'background' OR rules.verdict IS DISTINCT FROM 'superfluous'
ORDER BY position
