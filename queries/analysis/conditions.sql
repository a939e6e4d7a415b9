-- One row is a row of $sets, with its literals as a test of a basket. `anchor` and
-- `partner` are its two rarest items, or 0, which stands for every basket. An absence needs its
-- item to be known.
WITH sets AS (
    SELECT * FROM $sets
),

tests AS (
    SELECT
        members.literals,
        list_reverse_sort(list(item_id) FILTER (WHERE literal % 2 = 0)) AS required_items,
        list_distinct(flatten(list([item_id, unknown_id]) FILTER (WHERE literal % 2 = 1))) AS excluded_items
    FROM (SELECT literals, unnest(literals) AS literal FROM (SELECT DISTINCT literals FROM sets) AS sets) AS members
    JOIN $items ON items.item_id = members.literal // 2
    GROUP BY members.literals
)

SELECT
    sets.* EXCLUDE (literals),
    coalesce(required_items[1], 0) AS anchor,
    coalesce(required_items[2], 0) AS partner,
    coalesce(required_items[3:], []) AS required_items,
    coalesce(excluded_items, []) AS excluded_items,
    coalesce(len(tests.required_items), 0) <= 2 AND coalesce(len(tests.excluded_items), 0) = 0 AS is_decided_by_pair
FROM sets LEFT JOIN tests ON tests.literals = sets.literals
