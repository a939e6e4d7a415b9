-- One row is a proper subset A' of the antecedent, with s(A') and s(A' ∪ Y).
-- A subset that has the count of a larger one is left out, as it gives the same rule.
WITH subsets AS (
    SELECT
        list_filter(literals, LAMBDA x: list_contains($antecedent, x)) AS literals,
        max(count) AS count,
        max(count) FILTER (WHERE list_has_all(closed_sets.literals, $consequent)) AS with_consequent
    FROM $closed_sets
    GROUP BY 1
)

SELECT subsets.literals, subsets.count AS antecedent_count, max(supersets.with_consequent) AS count
FROM subsets
JOIN subsets AS supersets ON supersets.with_consequent IS NOT NULL AND list_has_all(supersets.literals, subsets.literals)
WHERE len(subsets.literals) < len($antecedent)
GROUP BY subsets.literals, subsets.count
