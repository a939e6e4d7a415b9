-- One row is an extension from a representative to itself. It records that the representative's equivalent
-- items are in its closure.
SELECT
    1 AS size, id AS source, id AS literal, NULL AS position, count, count AS source_count,
    id AS target, id AS redundant_literal, false AS is_inherited
FROM $level
WHERE id IN (SELECT representative FROM $equivalent_items)
