-- One row is a pair of frequent items that meet. item_a has the larger id.
-- Ids follow the counts, so few items below the last frequent one are left out, and usually none.
WITH last_item AS (
    SELECT coalesce(max(item_id), 0) AS item_id FROM $frequent_items
),

excluded AS MATERIALIZED (
    SELECT CAST(unnest(range(1, item_id)) AS INTEGER) AS item_id FROM last_item
    EXCEPT
    SELECT item_id FROM $frequent_items
)

SELECT * FROM (
    SELECT anchor >> 1 AS item_a, partner >> 1 AS item_b, count FROM $rare_pairs
    UNION ALL
    SELECT literals[1] // 2, literals[2] // 2, count
    FROM $counted
    WHERE len(literals) = 2 AND literals[1] % 2 = 0 AND literals[2] % 2 = 0
        AND literals[1] // 2 <= $last_common_item AND count > 0
) AS pairs
ANTI JOIN excluded AS a ON a.item_id = item_a
ANTI JOIN excluded AS b ON b.item_id = item_b
WHERE item_a <= (SELECT item_id FROM last_item)
