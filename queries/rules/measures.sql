-- One row is a rule with its measures, each from count, antecedent_count, consequent_count and n.
-- A measure that is 0/0 is NULL.
SELECT
    * EXCLUDE (scaled_interest),
    count / n AS support,
    count / nullif(antecedent_count, 0) AS confidence,
    CAST(count AS DOUBLE) * n / nullif(CAST(antecedent_count AS DOUBLE) * consequent_count, 0) AS lift,
    scaled_interest / n / n AS leverage,
    CASE WHEN consequent_count < n AND antecedent_count > 0
        THEN CAST(n - consequent_count AS DOUBLE) * antecedent_count / n / (antecedent_count - count)
    END AS conviction,
    scaled_interest / nullif(
        CAST(antecedent_count AS DOUBLE)
            * CASE WHEN scaled_interest < 0 THEN consequent_count ELSE n - consequent_count END, 0
    ) AS cpir
FROM (
    SELECT
        *,
        CAST(CAST(count AS HUGEINT) * n - CAST(antecedent_count AS HUGEINT) * consequent_count AS DOUBLE)
            AS scaled_interest
    FROM $rules
) AS rules
