-- One row is a hypothesis that a pair or a rule needs, with its sides in a canonical order. Each side
-- also holds the literals `known`, which limit it to the baskets in which known_items are not missing.
WITH requests AS (
    SELECT
        *,
        CASE WHEN len(unknown_ids) = 0 THEN [] ELSE
            list_reverse_sort(list_distinct(list_transform(known_items, LAMBDA i: unknown_ids[i] * 2 + 1)))
        END AS known,
        counts_absence IS NOT TRUE AND x[1] < y[1] AS is_swapped,
        CASE WHEN len(known) = 0 THEN x ELSE list_reverse_sort(x || known) END AS known_x,
        CASE WHEN len(known) = 0 THEN y ELSE list_reverse_sort(y || known) END AS known_y
    FROM $hypotheses CROSS JOIN $unknown_ids
)

SELECT
    id, is_whole_rule, item_a, item_b, known, is_positive, length, count,
    counts_absence IS TRUE AS counts_absence,
    CASE WHEN is_swapped THEN known_y ELSE known_x END AS x,
    CASE WHEN is_swapped THEN known_x ELSE known_y END AS y,
    CASE WHEN is_swapped THEN y_count ELSE x_count END AS x_count,
    CASE WHEN is_swapped THEN x_count ELSE y_count END AS y_count
FROM requests
