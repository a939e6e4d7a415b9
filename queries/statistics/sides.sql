-- One row is a side of some hypothesis, with its count if a rule gives it. A side that is one item has
-- the item's id, and the empty side 0. Its rarest item, 0 if it has none, bounds its counts.
SELECT
    CAST(CASE
        WHEN len(literals) = 0 THEN 0
        WHEN len(literals) = 1 AND literals[1] % 2 = 0 AND literals[1] // 2 <= $last_item THEN literals[1] // 2
        ELSE $last_item + row_number() OVER ()
    END AS INTEGER) AS id,
    CAST(literals AS INTEGER[]) AS literals,
    coalesce(list_filter(literals, LAMBDA i: i % 2 = 0)[1] // 2, 0) AS rarest_item,
    max(count) AS count
FROM (
    SELECT x AS literals, x_count AS count FROM $requests
    UNION ALL
    SELECT y, y_count FROM $requests
    UNION ALL
    SELECT known, NULL FROM $requests
) AS sides
GROUP BY sides.literals
