-- One row stands for 2^shift narrowed baskets that are identical: their number is split_positions into its
-- binary digits, so that one bit can carry each. Rows of one part are numbered together. A part
-- holds one shift of one group of baskets or, in a warehouse, of a share of one.
WITH merged AS (
    SELECT projection_item, item_bitmask, remaining_items, group_number, CAST(sum(weight) AS BIGINT) AS weight
    FROM $baskets
    GROUP BY projection_item, item_bitmask, remaining_items, group_number
)

SELECT projection_item, item_bitmask, remaining_items, ($partition_number * $group_count + group_number) * 64 + shift AS part
FROM (SELECT projection_item, item_bitmask, remaining_items, group_number, weight, unnest($shifts) AS shift FROM merged) AS sliced
WHERE ((weight >> shift) & 1) = 1
