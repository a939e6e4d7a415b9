-- One row is an extension (see first_extensions.sql) that needs no counting. If literal w is redundant in a
-- subset of G plus a, it is redundant in G + a. So s(G + a) = s(G - w + a), an extension of the previous
-- level.
WITH previous_level AS (
    SELECT * FROM $generator_extensions AS extensions WHERE size = $size - 1
),

redundancies AS (
    SELECT
        parent_edge.target AS id,
        redundant.literal,
        bool_or(redundant.redundant_literal = redundant.literal) AS is_inherited,
        min(redundant.redundant_literal) AS redundant_literal
    FROM previous_level AS parent_edge
    JOIN previous_level AS redundant ON redundant.source = parent_edge.source
    WHERE parent_edge.redundant_literal IS NULL AND redundant.redundant_literal IS NOT NULL
    GROUP BY parent_edge.target, redundant.literal
),

resolved AS (
    SELECT id, literal, CAST(NULL AS BIGINT) AS count, id AS target, redundant_literal, is_inherited
    FROM redundancies WHERE is_inherited
    UNION ALL
    SELECT
        redundancies.id,
        redundancies.literal,
        reduced.count,
        reduced.target,
        redundancies.redundant_literal,
        false
    FROM redundancies
    JOIN previous_level AS parent_edge
        ON parent_edge.target = redundancies.id AND parent_edge.literal = redundancies.redundant_literal
    JOIN previous_level AS reduced
        ON reduced.source = parent_edge.source AND reduced.literal = redundancies.literal
    WHERE NOT redundancies.is_inherited AND parent_edge.redundant_literal IS NULL
)

SELECT
    $size AS size,
    level.id AS source,
    resolved.literal,
    NULL AS position,
    coalesce(resolved.count, level.count) AS count,
    level.count AS source_count,
    CASE WHEN resolved.count < level.count THEN resolved.target ELSE level.id END AS target,
    CASE WHEN resolved.count < level.count THEN resolved.redundant_literal ELSE resolved.literal END
        AS redundant_literal,
    resolved.is_inherited
FROM resolved JOIN $level ON level.id = resolved.id
