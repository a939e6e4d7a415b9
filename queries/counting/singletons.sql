-- One row is a literal, as a set, and its count. The empty set is one too.
SELECT [item_id * 2] AS literals, count FROM $item_counts
UNION ALL
SELECT [item_id * 2 + 1], known_count - count FROM $item_counts
UNION ALL
SELECT [], $n
