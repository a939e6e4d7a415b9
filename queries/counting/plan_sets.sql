-- One row is a node of the prefix tree of some sets. A short set repeats its last literal, so that
-- all leaves lie at one depth. A leaf takes its set's id. Sets that start with a rare item are
-- counted in its projection_item.
WITH prefixes AS (
    SELECT literals[1:depth] AS prefix, depth, min(id) AS node
    FROM (SELECT id, literals, unnest(generate_series(1, $length)) AS depth FROM $sets) AS expanded
    GROUP BY prefix, depth
)

SELECT
    CAST(child.depth AS INTEGER) AS depth,
    child.node,
    coalesce(parent.node, 0) AS parent,
    CASE WHEN child.prefix[1] % 2 = 0 AND child.prefix[1] // 2 > $last_common_item
        THEN CAST(child.prefix[1] // 2 AS BIGINT) * $stride ELSE 0 END + child.prefix[-1] AS bitmap_id
FROM prefixes AS child
LEFT JOIN prefixes AS parent ON parent.prefix = child.prefix[1:child.depth - 1] AND parent.depth = child.depth - 1
