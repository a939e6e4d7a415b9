-- One row is an item of a bundle, with the literals of the bundle's other items.
SELECT id, literal // 2 AS item_id, list_filter(whole, LAMBDA other: other <> literal) AS literals
FROM (SELECT id, literals AS whole, unnest(literals) AS literal FROM $bundle_sets) AS members
