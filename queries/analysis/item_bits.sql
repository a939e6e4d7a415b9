-- One row is an item of the rule, or the marker of its column's missing values,
-- with the bit that stands for it.
SELECT item_id, item, CAST(1 AS BIGINT) << (row_number() OVER (ORDER BY item_id) - 1) AS bit
FROM $run_items
WHERE item_id IN ($items) OR item_id IN (SELECT unknown_id FROM $run_items WHERE item_id IN ($items))
