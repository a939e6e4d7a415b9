-- One row is an item outside the bitmask, a key such as the basket's size, and the baskets with that key
-- that hold the item. Item 0 stands for every basket, and is the only one that an empty basket holds.
-- The remainder changes nothing, but shows the planner a range that it can count in an array.
WITH lines AS (
    SELECT (first_cell + item_id) % $cell_count AS cell, weight
    FROM (
        SELECT unnest(items) AS item_id, first_cell, weight
        FROM (SELECT items, $wide_key * ($last_item + 1) AS first_cell, weight FROM $baskets) AS keyed
    ) AS listed
    WHERE item_id <= $last_item
)

SELECT
    CAST(cell % ($last_item + 1) AS INTEGER) AS item_id,
    CAST(cell // ($last_item + 1) AS INTEGER) AS basket_key,
    CAST($weighted_count AS BIGINT) AS count
FROM lines
GROUP BY cell
UNION ALL
SELECT 0 AS item_id, CAST(basket_key AS INTEGER) AS basket_key, CAST($weighted_count AS BIGINT) AS count
FROM (SELECT $wide_key AS basket_key, weight FROM $baskets) AS keyed
GROUP BY basket_key
