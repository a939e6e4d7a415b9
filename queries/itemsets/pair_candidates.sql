-- One row is a pair of literals that may be frequent. A pair of present items with a rare one has its count
-- from `$rare_pairs`. For any other pair, `count` is NULL.
WITH singletons AS (
    SELECT id, count, id % 2 = 0 AND id // 2 > $last_common_item AS is_rare
    FROM $level WHERE count >= $min_count
),

pairs AS (
    SELECT a.id AS parent, b.id AS literal, least(a.count, b.count) AS min_subset_count, rare_pairs.count
    FROM $rare_pairs
    JOIN singletons AS a ON a.id = rare_pairs.anchor
    JOIN singletons AS b ON b.id = rare_pairs.partner
    WHERE rare_pairs.count >= $min_count
    UNION ALL
    SELECT a.id, b.id, least(a.count, b.count), NULL
    FROM singletons AS a JOIN singletons AS b ON b.id // 2 < a.id // 2
    WHERE NOT a.is_rare
    UNION ALL
    SELECT a.id, b.id, least(a.count, b.count), NULL
    FROM singletons AS a JOIN singletons AS b ON b.id // 2 < a.id // 2
    WHERE a.is_rare AND b.id % 2 = 1
)

SELECT pairs.*, literals.positive_literal AS prefix_node
FROM pairs JOIN $literals ON literals.literal = pairs.parent
