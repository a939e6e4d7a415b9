-- One row is a rule in a group,
-- with its counts there and in all the other groups.
WITH counts AS (
    SELECT literals, group_number, count FROM $compared_sets JOIN $set_counts USING (id)
    UNION ALL
    SELECT [], group_number, baskets FROM $basket_groups
),

cells AS (
    SELECT
        rules.origin, rules.rule_id, antecedent_negated, consequent_negated,
        basket_groups.grp,
        coalesce(known.count, 0) AS n,
        coalesce(x.count, 0) AS x,
        coalesce(y.count, 0) AS y,
        coalesce(xy.count, 0) AS xy
    FROM $compared_rules AS rules
    CROSS JOIN $basket_groups
    LEFT JOIN counts AS known ON known.literals = sets[1] AND known.group_number = basket_groups.group_number
    LEFT JOIN counts AS x ON x.literals = sets[2] AND x.group_number = basket_groups.group_number
    LEFT JOIN counts AS y ON y.literals = sets[3] AND y.group_number = basket_groups.group_number
    LEFT JOIN counts AS xy ON xy.literals = sets[4] AND xy.group_number = basket_groups.group_number
),

signed AS (
    SELECT
        origin, rule_id, grp,
        CASE WHEN antecedent_negated THEN n - x ELSE x END AS group_antecedent_count,
        CASE WHEN antecedent_negated THEN y - xy ELSE xy END AS with_y,
        CASE WHEN consequent_negated THEN group_antecedent_count - with_y ELSE with_y END AS group_count
    FROM cells
)

SELECT
    * EXCLUDE (with_y),
    CAST(sum(group_count) OVER same_rule - group_count AS BIGINT) AS count_elsewhere,
    CAST(sum(group_antecedent_count) OVER same_rule - group_antecedent_count AS BIGINT) AS antecedent_count_elsewhere
FROM signed
WINDOW same_rule AS (PARTITION BY origin, rule_id)
