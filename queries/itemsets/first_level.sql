-- One row is a minimal generator of one literal. `min_subset_count` is the lowest count of a proper subset.
-- `path` lists the prefix-tree nodes of its positive form (see literals.sql), from the root.
SELECT
    literal AS id,
    0 AS parent,
    literal,
    count,
    CAST($n AS BIGINT) AS min_subset_count,
    [literal] AS literals,
    [positive_literal] AS path,
    terms.partial_sums
FROM $literals LEFT JOIN $terms ON terms.id = literals.literal
WHERE count < $n
