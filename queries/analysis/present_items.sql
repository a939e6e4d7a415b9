-- One row is a set and one of its present items.
SELECT id, literal // 2 AS item_id
FROM (SELECT id, unnest(literals) AS literal FROM $revenue_sets) AS members
WHERE literal % 2 = 0
