-- One row is a generator with one equivalent item chosen for each of its literals.
WITH RECURSIVE expansions (node, is_closed, remaining, literals) AS (
    SELECT node, is_closed, literals, CAST([] AS INTEGER[]) FROM $generators
    UNION ALL
    SELECT
        node,
        is_closed,
        remaining[2:],
        list_append(literals, coalesce(equivalent_items.literal, remaining[1]))
    FROM expansions LEFT JOIN $equivalent_items ON equivalent_items.representative = expansions.remaining[1]
    WHERE len(remaining) > 0
)

SELECT node, is_closed, list_reverse_sort(literals) AS literals FROM expansions WHERE len(remaining) = 0
