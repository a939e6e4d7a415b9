-- One row is a rule of `$novel_rules`, unless it is a covered simple rule. G → y is covered when a rule of
-- another kind has its antecedent within cl(G), y in its consequent, and at least the same confidence.
WITH rules AS (
    SELECT
        novel_rules.id,
        novel_rules.kind,
        novel_rules.consequent,
        CAST(novel_rules.count AS HUGEINT) AS count,
        novel_rules.antecedent_count,
        signatures.literals AS antecedent,
        signatures.signature
    FROM $novel_rules JOIN $signatures ON signatures.id = novel_rules.node
),

-- The join key is the covering antecedent's rarest literal, or 0 if it is empty.
covering AS (
    SELECT *, coalesce(antecedent[1], 0) AS join_literal, unnest(consequent) AS literal
    FROM rules WHERE kind <> 'simple'
),

simple AS (
    SELECT *, unnest(list_append(antecedent, 0)) AS join_literal, consequent[1] AS literal
    FROM rules WHERE kind = 'simple'
),

covered AS (
    SELECT simple.id
    FROM simple SEMI JOIN covering
        ON covering.literal = simple.literal AND covering.join_literal = simple.join_literal
        AND CASE
            WHEN covering.signature & ~simple.signature <> 0 THEN false
            WHEN covering.count * simple.antecedent_count < simple.count * covering.antecedent_count THEN false
            ELSE len(list_filter(covering.antecedent, LAMBDA x: NOT list_contains(simple.antecedent, x))) = 0
        END
)

SELECT * FROM $novel_rules WHERE kind <> 'simple' OR id NOT IN (SELECT id FROM covered)
