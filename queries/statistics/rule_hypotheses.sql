-- One row is a rule, as a hypothesis that its sides x and y meet too often or too seldom. A side that
-- is negated as a whole, or is one item's absence, is replaced by its opposite, which turns the direction.
WITH sides AS (
    SELECT
        *,
        len(generator) = 1 AND generator[1] % 2 = 1 AND unknown_ids[generator[1] // 2] IS NULL AS x_is_absence,
        len(conclusion) = 1 AND conclusion[1] % 2 = 1 AND unknown_ids[conclusion[1] // 2] IS NULL AS y_is_absence,
        antecedent_negated OR x_is_absence AS flips_x,
        consequent_negated OR y_is_absence AS flips_y,
        CASE
            WHEN flips_x AND flips_y THEN n - antecedent_count - consequent_count + count
            WHEN flips_x THEN consequent_count - count
            WHEN flips_y THEN antecedent_count - count
            ELSE count
        END AS tested_count
    FROM $rules CROSS JOIN $unknown_ids
    WHERE len(generator) > 0
)

SELECT
    id,
    true AS is_whole_rule,
    CASE WHEN x_is_absence THEN [generator[1] - 1] ELSE generator END AS x,
    CASE WHEN y_is_absence THEN [conclusion[1] - 1] ELSE conclusion END AS y,
    flips_x = flips_y AS is_positive,
    len(generator) + len(conclusion) AS length,
    CASE WHEN flips_x THEN n - antecedent_count ELSE antecedent_count END AS x_count,
    CASE WHEN flips_y THEN n - consequent_count ELSE consequent_count END AS y_count,
    tested_count AS count,
    CASE WHEN kind = 'cpir' THEN list_transform(generator || conclusion, LAMBDA i: i // 2) ELSE [] END AS known_items,
    -- What part_hypotheses.sql splits. The rules of one itemset share the tests of its parts.
    CASE WHEN length > 2 AND log_p + log_tests <= $log_alpha THEN list_reverse_sort(generator || conclusion) END AS literals,
    kind <> 'cpir' OR is_positive AS is_itemset_positive,
    CASE WHEN kind = 'cpir' THEN tested_count ELSE sides.count END AS itemset_count,
    min(id) OVER (PARTITION BY literals, kind = 'cpir', is_itemset_positive, itemset_count) AS itemset_id
FROM sides
