-- One row is a generator that can still lead to a rule for a target: it contains a target, or each of its
-- immediate subsets is frequent together with the same target.
WITH viable AS (
    SELECT parent_edge.target AS id
    FROM $generator_extensions AS parent_edge
    JOIN $generator_extensions AS target_extension ON target_extension.source = parent_edge.source
    JOIN $targets ON targets.representative = target_extension.literal
    WHERE parent_edge.redundant_literal IS NULL
    GROUP BY parent_edge.target, targets.literal
    HAVING count(*) = min(parent_edge.size) + 1 OR bool_or(parent_edge.literal = target_extension.literal)
)

SELECT * FROM $level WHERE id IN (SELECT id FROM viable)
