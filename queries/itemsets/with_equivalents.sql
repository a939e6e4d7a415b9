-- One row is a row of `$sets`, in whose `literals` each representative is replaced by its equivalence class.
WITH expanded AS (
    SELECT
        members.literals AS representatives,
        list(coalesce(equivalent_items.literal, members.literal)) AS literals
    FROM (
        SELECT literals, unnest(literals) AS literal FROM (SELECT DISTINCT literals FROM $sets)
    ) AS members
    LEFT JOIN $equivalent_items ON equivalent_items.representative = members.literal
    GROUP BY members.literals
)

SELECT sets.* REPLACE (coalesce(list_reverse_sort(expanded.literals), []) AS literals)
FROM $sets LEFT JOIN expanded ON expanded.representatives = sets.literals
