-- One row is a leaf of plan.sql, and the positive form that it counts. It has a `min_subset_count` if no
-- candidate with a negation derives its count from the leaf's.
WITH uncounted AS (
    SELECT
        leaf,
        positive_literal,
        min(parent) AS parent,
        CASE WHEN count(*) = 1 AND min(literal) = positive_literal THEN min(min_subset_count) END AS min_subset_count
    FROM $candidates
    WHERE count IS NULL
    GROUP BY leaf, positive_literal
),

prefixes AS (
    SELECT id, literals, list_transform(literals, LAMBDA x: CASE WHEN list_contains(kept, x) THEN x ELSE x - x % 2 END) AS positive_form
    FROM $level
    CROSS JOIN (SELECT list(literal) AS kept FROM $literals WHERE absent AND literal = positive_literal) AS negations
    WHERE id IN (SELECT parent FROM uncounted)
)

SELECT
    leaf AS id,
    list_append(positive_form, positive_literal) AS literals,
    CASE WHEN positive_form = prefixes.literals THEN min_subset_count END AS min_subset_count
FROM uncounted JOIN prefixes ON prefixes.id = uncounted.parent
