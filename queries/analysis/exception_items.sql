-- One row is an item z that may make an exception to X → Y. Complete closed sets that contain X rule
-- out each z with which X is infrequent, or with which the confidence is more than half the rule's.
WITH supersets AS (
    SELECT literals, count, list_has_all(literals, $consequent) AS has_consequent
    FROM $closed_sets
    WHERE $is_complete AND list_has_all(literals, $antecedent)
),

conditional_counts AS (
    SELECT literal, max(count) AS count, coalesce(max(count) FILTER (WHERE has_consequent), 0) AS rule_count
    FROM (SELECT unnest(literals) AS literal, count, has_consequent FROM supersets) AS members
    GROUP BY literal
)

SELECT run_items.item
FROM $run_items
CROSS JOIN $known AS base
LEFT JOIN conditional_counts ON conditional_counts.literal = run_items.item_id * 2
WHERE run_items.kind <> 'unknown'
    AND run_items.item_id NOT IN (SELECT item_id FROM $item_bits)
    AND least(run_items.count, base.antecedent_count) >= $min_count
    AND base.count > 0
    AND (
        NOT EXISTS (SELECT 1 FROM supersets)
        OR 2 * CAST(conditional_counts.rule_count AS HUGEINT) * base.antecedent_count <= CAST(base.count AS HUGEINT) * conditional_counts.count
    )
