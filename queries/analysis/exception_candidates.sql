-- One row is an item z that is frequent with X, and
-- halves the confidence of X → Y: the 2×2 table of z against "not Y" among the baskets that hold X.
WITH base AS (
    SELECT count AS rule_count, antecedent_count AS n FROM $known
),

consequent_items AS (
    SELECT run_items.* FROM $literal_masks JOIN $run_items ON run_items.item_id = literal_masks.literal // 2 WHERE NOT in_antecedent
)

SELECT
    z.item,
    z.label,
    conditional_counts.count - conditional_counts.rule_count AS count,
    conditional_counts.count AS antecedent_count,
    base.n - base.rule_count AS consequent_count,
    base.n
FROM $conditional_counts
JOIN $run_items AS z ON z.item = conditional_counts.item
CROSS JOIN base
WHERE conditional_counts.count >= $min_count
    AND 2 * CAST(conditional_counts.rule_count AS HUGEINT) * base.n <= CAST(base.rule_count AS HUGEINT) * conditional_counts.count
    -- Another value of Y's column, or Y's complement, only restates that Y fails.
    AND NOT EXISTS (
        SELECT 1 FROM consequent_items AS y
        WHERE y.attribute = z.attribute
            OR (y.count + z.count = y.known_count AND conditional_counts.rule_count = 0 AND conditional_counts.count = base.n - base.rule_count)
    )
