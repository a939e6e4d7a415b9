-- One row is a frequent set that can still lead to a rule for a target: it contains a target, or each of its
-- immediate subsets is frequent together with the same target.
WITH subsets AS (
    SELECT literals, literal, list_filter(literals, LAMBDA x: x <> literal) AS subset
    FROM (SELECT literals, unnest(literals) AS literal FROM $frequent_level) AS members
),

with_target AS (
    SELECT subset, literal AS target FROM subsets WHERE $is_target
),

viable AS (
    SELECT subsets.literals
    FROM subsets JOIN with_target ON with_target.subset = subsets.subset
    GROUP BY subsets.literals, with_target.target
    HAVING count(*) = len(subsets.literals) OR bool_or(subsets.literal = with_target.target)
)

SELECT * FROM $frequent_level WHERE literals IN (SELECT literals FROM viable)
