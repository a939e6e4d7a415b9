-- One row is a candidate and one immediate subset, `source`, which lacks the `literal` at `position`.
SELECT
    sets.id,
    sets.count,
    subset.id AS source,
    parent_edge.literal,
    parent_edge.position,
    subset.count AS source_count,
    subset.partial_sums
FROM $generator_extensions AS parent_edge
JOIN $sets ON sets.parent = parent_edge.target
JOIN $level AS subset ON subset.parent = parent_edge.source AND subset.literal = sets.literal
WHERE parent_edge.size = $size - 1 AND parent_edge.redundant_literal IS NULL
UNION ALL
SELECT sets.id, sets.count, level.id, sets.literal, $size + 1, level.count, level.partial_sums
FROM $level JOIN $sets ON sets.parent = level.id
