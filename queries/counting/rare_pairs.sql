-- One row is a rare item, a more common one outside the item_bitmask, and the baskets that hold both.
WITH anchored AS (
    SELECT anchor, anchor * ($wide_anchor - 1) // 2 AS row_start, items, weight
    FROM (SELECT unnest(items) AS anchor, items, weight FROM $baskets) AS lines
    WHERE anchor BETWEEN $first_item AND $last_item
),

paired AS (
    SELECT anchor, row_start, unnest(items) AS partner, weight FROM anchored
),

-- A pair is a cell of a triangle. The remainder changes nothing, but shows the planner a range
-- that it can count in an array.
coded AS (
    SELECT (row_start + partner) % $cells AS cell, weight
    FROM paired
    WHERE partner < anchor
),

cells AS (
    SELECT cell, CAST(floor((1 + sqrt(1 + 8 * CAST(cell AS BIGINT))) / 2) AS BIGINT) AS anchor, CAST($weighted_count AS BIGINT) AS count
    FROM coded
    GROUP BY cell
)

SELECT CAST(anchor AS INTEGER) * 2 AS anchor, CAST(cell - anchor * (anchor - 1) // 2 AS INTEGER) * 2 AS partner, count
FROM cells
