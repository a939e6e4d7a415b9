-- One row is a candidate, generator `parent` plus `literal`, whose immediate subsets are all frequent minimal
-- generators. `min_subset_count` is their lowest count, and `prefix_node` is the parent's prefix-tree node.
WITH frequent AS (
    SELECT id, parent, literal, count, path[-1] AS node FROM $level WHERE count >= $min_count
),

siblings AS (
    SELECT a.id, a.node, b.literal, least(a.count, b.count) AS min_subset_count
    FROM frequent AS a
    JOIN frequent AS b ON b.parent = a.parent AND b.literal // 2 < a.literal // 2
)

SELECT
    siblings.id AS parent,
    siblings.literal,
    min(least(siblings.min_subset_count, subset.count)) AS min_subset_count,
    CAST(NULL AS BIGINT) AS count,
    min(siblings.node) AS prefix_node
FROM $generator_extensions AS parent_edge
JOIN siblings ON siblings.id = parent_edge.target
JOIN frequent AS subset ON subset.parent = parent_edge.source AND subset.literal = siblings.literal
WHERE parent_edge.size = $size - 1 AND parent_edge.redundant_literal IS NULL AND parent_edge.position < $size
GROUP BY siblings.id, siblings.literal
HAVING count(*) = $size - 1
