-- One row is a set of literals by name: its items, and its text for people.
SELECT
    sets.literals,
    list_sort(coalesce(list(item) FILTER (WHERE literal % 2 = 0), [])) AS items,
    list_sort(coalesce(list(item) FILTER (WHERE literal % 2 = 1), [])) AS items_absent,
    array_to_string(
        list_sort(coalesce(list(label) FILTER (WHERE literal % 2 = 0), []))
            || list_sort(coalesce(list('¬' || label) FILTER (WHERE literal % 2 = 1), [])),
        ', '
    ) AS text
FROM (
    SELECT literals, unnest(literals) AS literal FROM (SELECT DISTINCT literals FROM $sets) AS sets
) AS sets
JOIN $items ON items.item_id = sets.literal // 2
GROUP BY sets.literals
UNION ALL
SELECT [], [], [], ''
