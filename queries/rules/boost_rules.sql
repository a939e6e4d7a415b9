-- One row is a rule of the boost method, in the columns of no_rules.sql.
WITH rules AS (
    SELECT * EXCLUDE (literals), literals AS full_consequent FROM $rules
),

closed_generators AS (
    SELECT node, list(literals) AS generators FROM $antecedent_generators WHERE is_closed GROUP BY node
),

expanded AS (
    SELECT rules.*, closed.literals AS antecedent, closed_generators.generators
    FROM rules
    JOIN $closed ON closed.id = rules.node
    JOIN closed_generators ON closed_generators.node = rules.node
    WHERE rules.kind = 'partial'
    UNION ALL
    SELECT rules.*, antecedent_generators.literals, [antecedent_generators.literals]
    FROM rules JOIN $antecedent_generators
        ON antecedent_generators.node = rules.node AND NOT antecedent_generators.is_closed
    WHERE rules.kind <> 'partial'
),

-- A simple rule for a representative is one for each of its equivalent items.
with_consequents AS (
    SELECT *, unnest(
        CASE WHEN kind = 'simple' THEN list_transform(new_literals, LAMBDA x: [x]) ELSE [new_literals] END
    ) AS consequent
    FROM (
        SELECT *, list_filter(full_consequent, LAMBDA x: NOT list_contains(antecedent, x)) AS new_literals
        FROM expanded
    ) AS trimmed
)

SELECT
    kind, antecedent, generators, false AS antecedent_negated, consequent, false AS consequent_negated,
    count, antecedent_count, consequent_count, CAST($n AS BIGINT) AS n, boost
FROM with_consequents
WHERE consequent[1] IN (SELECT literal FROM $targets)
