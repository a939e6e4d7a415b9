-- One row: an item and a partner that its page lists. `verdict` has the values of rule_verdicts.sql.
WITH stored_pairs AS (
    SELECT
        item, other_item, count, adjusted_lift, rank,
        explained_by AS control,
        CASE
            WHEN relation = 'complement' THEN 'reliable'
            WHEN explained_by IS NOT NULL THEN 'explained'
            ELSE 'chance'
        END AS verdict
    FROM $item_pairs
    WHERE relation IS DISTINCT FROM 'substitute'
),

-- A run in format 1 has no item_pairs, so its rules of two items stand in.
rule_pairs AS (
    SELECT
        unnest(antecedent || consequent) AS item,
        unnest(consequent || antecedent) AS other_item,
        count, control, verdict, default_rank AS rank
    FROM $rules
    WHERE $is_format_1 AND len(antecedent) = 1 AND len(consequent) = 1 AND lift > 1
        AND len(antecedent_absent || consequent_absent) = 0 AND NOT antecedent_negated AND NOT consequent_negated
),

pairs AS (
    SELECT * FROM stored_pairs
    UNION ALL BY NAME
    SELECT * FROM rule_pairs QUALIFY row_number() OVER (PARTITION BY item, other_item ORDER BY rank) = 1
)

SELECT item, other_item, count, round(adjusted_lift, 2) AS adjusted_lift, control, verdict
FROM pairs
QUALIFY verdict = 'reliable'
    OR row_number() OVER (PARTITION BY item, verdict ORDER BY rank) <= $max_unreliable_count
ORDER BY item, count DESC, other_item
