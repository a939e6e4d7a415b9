-- One row is a candidate with its count: the known one, or its leaf's count plus the inclusion-exclusion
-- terms. `node` is its prefix-tree node: numbered by its leaf or, without a leaf, by its negated id.
WITH counted AS (
    SELECT
        candidates.id,
        candidates.parent,
        candidates.literal,
        coalesce(
            candidates.count,
            coalesce(terms.partial_sums[-1], 0) + coalesce(terms.sign, 1) * coalesce(leaf.count, 0)
        ) AS count,
        candidates.min_subset_count,
        CAST(coalesce($first_id + leaf.rowid, -candidates.id) AS INTEGER) AS node,
        terms.partial_sums
    FROM $terms
    RIGHT JOIN $candidates ON candidates.id = terms.id
    LEFT JOIN $leaf_counts AS leaf ON leaf.id = candidates.leaf
)

SELECT
    counted.* EXCLUDE (node, partial_sums),
    list_append(level.literals, counted.literal) AS literals,
    list_append(level.path, counted.node) AS path,
    counted.partial_sums
FROM counted JOIN $level ON level.id = counted.parent
WHERE counted.count >= $min_count
