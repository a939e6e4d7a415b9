-- One row is an extension (see first_extensions.sql) from an immediate subset to a frequent candidate.
-- The candidate is a minimal generator unless a subset has the same count.
WITH subsets AS (
    SELECT * EXCLUDE (partial_sums) FROM $subsets
),

redundant AS (
    SELECT id, min(literal) AS redundant_literal, arg_min(source, literal) AS target
    FROM subsets
    WHERE source_count = count
    GROUP BY id
)

SELECT
    $size AS size,
    subsets.source,
    subsets.literal,
    subsets.position,
    subsets.count,
    subsets.source_count,
    CASE WHEN source_count = count THEN source ELSE coalesce(redundant.target, subsets.id) END AS target,
    CASE WHEN source_count = count THEN literal ELSE redundant.redundant_literal END AS redundant_literal,
    false AS is_inherited
FROM subsets LEFT JOIN redundant ON redundant.id = subsets.id
