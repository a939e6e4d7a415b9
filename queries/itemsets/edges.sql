-- One row is an edge from a closed set to the closure of that set plus one literal. The edges include the
-- Hasse diagram of the closed sets. `adds_one_literal` is true if the closure adds nothing else.
-- A generator that is its own closure needs no lookup in `$closures`.
WITH extended AS (
    SELECT id, closed_id, len(literals) AS length FROM $closures WHERE is_extended
)

SELECT
    extensions.source AS subset,
    coalesce(superset.closed_id, extensions.target) AS superset,
    extensions.literal,
    extensions.source_count AS subset_count,
    extensions.count AS superset_count,
    coalesce(superset.length, extensions.size + 1) = coalesce(subset.length, extensions.size) + 1
        AS adds_one_literal
FROM $generator_extensions AS extensions
LEFT JOIN extended AS subset ON subset.id = extensions.source
LEFT JOIN extended AS superset ON superset.id = extensions.target
WHERE extensions.target <> extensions.source
    AND coalesce(subset.closed_id, extensions.source) = extensions.source
