-- One row is a pair of disjoint frequent sets, X and Y, whose interest may reach the threshold.
-- A positive interest needs a union with `$min_union_count` baskets. A negative one needs p(X)·p(Y) to reach
-- the threshold, even if the union never occurs. Either needs `$min_union_count` baskets without each side.
WITH sides AS (
    SELECT literals, count, len(literals) AS length, $min_product / count AS min_partner_count
    FROM $frequent_sets
    WHERE count >= $min_count AND count <= $max_side_count AND len(literals) < $length
),

-- Joining on the remaining length avoids comparing two long sides.
partner_lengths AS (
    SELECT *, unnest(generate_series(1, $length - length)) AS partner_length FROM sides
),

-- The two branches are disjoint, so the rows stream and a LIMIT stops the query early.
splits AS (
    SELECT union_splits.antecedent, union_splits.consequent
    FROM $splits AS union_splits
    JOIN sides AS x ON x.literals = union_splits.antecedent
    JOIN sides AS y ON y.literals = union_splits.consequent
    WHERE union_splits.count >= $min_union_count AND y.count < x.min_partner_count
    UNION ALL
    SELECT x.literals, y.literals
    FROM partner_lengths AS x
    -- Two inequalities on the length select a range join, where an equality would select a skewed hash join.
    JOIN sides AS y
        ON y.count >= x.min_partner_count AND y.length <= x.partner_length AND y.length >= x.partner_length
    WHERE NOT list_has_any(x.literals, y.literals)
)

SELECT antecedent, consequent FROM splits WHERE $is_allowed
