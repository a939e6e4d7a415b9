-- One row is a node of the prefix tree that counts the candidates' positive forms. A set that starts with a
-- rare item uses the bitmaps projected on that item. A root has a row for each of its `$root_length`
-- literals.
WITH leaves AS (
    SELECT leaf, prefix_node, positive_literal, min(parent) AS parent
    FROM $candidates WHERE count IS NULL GROUP BY ALL
),

prefix_nodes AS (
    SELECT
        path[-1] AS node,
        literals,
        path,
        CASE WHEN path[1] % 2 = 0 AND path[1] // 2 > $last_common_item
            THEN CAST(path[1] // 2 AS BIGINT) * $stride ELSE 0 END AS projection_offset
    FROM $level
    WHERE id IN (SELECT min(parent) FROM leaves GROUP BY prefix_node)
),

prefixes AS (
    SELECT unnest(generate_series(1, $size)) AS position, path, literals, projection_offset FROM prefix_nodes
)

SELECT DISTINCT
    CAST(greatest(position - $root_length, 0) + 1 AS INTEGER) AS depth,
    CAST(path[greatest(position, $root_length)] AS BIGINT) AS node,
    CAST(coalesce(path[position - 1], 0) AS BIGINT) AS parent,
    projection_offset + literal_rows.positive_literal AS bitmap_id
FROM prefixes JOIN $literals AS literal_rows ON literal_rows.literal = prefixes.literals[position]
UNION ALL
SELECT
    $size - $root_length + 2,
    leaves.leaf,
    leaves.prefix_node,
    prefix_nodes.projection_offset + leaves.positive_literal
FROM leaves JOIN prefix_nodes ON prefix_nodes.node = leaves.prefix_node
