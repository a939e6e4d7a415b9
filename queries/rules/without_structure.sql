-- One row is a candidate rule, without what only restates that a categorical column has one value:
-- colour=red already implies ¬colour=blue.
WITH candidate_rules AS (
    SELECT row_number() OVER () AS id, * FROM $rules
),

column_values AS (
    SELECT item_id, attribute FROM $items WHERE kind = 'value'
),

antecedent_columns AS (
    SELECT DISTINCT members.id, column_values.attribute
    FROM (
        SELECT id, unnest(literals) AS literal FROM $generators WHERE id IN (SELECT node FROM candidate_rules)
    ) AS members
    JOIN column_values ON column_values.item_id = members.literal // 2
),

consequent_literals AS (
    SELECT
        members.id,
        members.literal,
        antecedent_columns.id IS NOT NULL AS is_antecedent_column,
        (members.kind = 'implication' AND is_antecedent_column) OR (
            column_values.attribute IS NOT NULL AND members.literal % 2 = 1
            AND bool_or(members.literal % 2 = 0) OVER (PARTITION BY members.id, column_values.attribute)
        ) AS is_tautology
    FROM (SELECT id, kind, node, unnest(consequent) AS literal FROM candidate_rules) AS members
    LEFT JOIN column_values ON column_values.item_id = members.literal // 2
    LEFT JOIN antecedent_columns
        ON antecedent_columns.id = members.node AND antecedent_columns.attribute = column_values.attribute
),

trimmed AS (
    SELECT id, list_reverse_sort(list(literal)) AS consequent
    FROM consequent_literals
    WHERE NOT is_tautology
    GROUP BY id
    HAVING NOT bool_or(is_antecedent_column)
)

SELECT kind, node, trimmed.consequent, count, antecedent_count, boost
FROM candidate_rules JOIN trimmed ON trimmed.id = candidate_rules.id
