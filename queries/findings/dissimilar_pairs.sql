-- One row is a pair to test within customers.
SELECT CAST(row_number() OVER () AS INTEGER) AS id, item_a, item_b, [item_a * 2, item_b * 2] AS literals
FROM $pairs
WHERE NOT $is_similar
