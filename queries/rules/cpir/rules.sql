-- One row is a rule L ⇒ R, in the columns of no_rules.sql.
-- A positive interest gives X ⇒ Y and ¬X ⇒ ¬Y, and a negative one X ⇒ ¬Y and ¬X ⇒ Y.
WITH forms AS (
    SELECT *, antecedent_negated <> (scaled_interest < 0) AS consequent_negated
    FROM $interesting_splits CROSS JOIN (VALUES (false), (true)) AS negations (antecedent_negated)
    WHERE scaled_interest <> 0
),

rules AS (
    SELECT
        * EXCLUDE (count, antecedent_count, consequent_count),
        CASE
            WHEN antecedent_negated AND consequent_negated THEN n - antecedent_count - consequent_count + count
            WHEN antecedent_negated THEN consequent_count - count
            WHEN consequent_negated THEN antecedent_count - count
            ELSE count
        END AS both_count,
        CASE WHEN antecedent_negated THEN n - antecedent_count ELSE antecedent_count END AS left_count,
        CASE WHEN consequent_negated THEN n - consequent_count ELSE consequent_count END AS right_count
    FROM forms
)

SELECT
    'cpir' AS kind, antecedent, [antecedent] AS generators, antecedent_negated, consequent, consequent_negated,
    both_count AS count, left_count AS antecedent_count, right_count AS consequent_count, n,
    CAST(NULL AS DOUBLE) AS boost
FROM rules LEFT JOIN $itemsets_of_interest ON itemsets_of_interest.literals = rules.literals
WHERE CAST(both_count AS HUGEINT) * $support_denominator >= CAST(n AS HUGEINT) * $support_numerator
    AND abs(scaled_interest) * $cpir_denominator
        >= CAST(left_count AS HUGEINT) * (n - right_count) * $cpir_numerator
    -- The pruned procedure takes positive rules from PL alone, and negative ones from NL alone.
    AND (NOT $pruned OR itemsets_of_interest.frequent = NOT (antecedent_negated OR consequent_negated))
