-- No rows: the columns in which every method returns its rules. `generators` are the antecedent's minimal
-- generators. A negated side means "not all of these". `n` counts the baskets of the rule's contingency
-- table.
SELECT
    CAST(NULL AS VARCHAR) AS kind,
    CAST(NULL AS INTEGER[]) AS antecedent,
    CAST(NULL AS INTEGER[][]) AS generators,
    CAST(NULL AS BOOLEAN) AS antecedent_negated,
    CAST(NULL AS INTEGER[]) AS consequent,
    CAST(NULL AS BOOLEAN) AS consequent_negated,
    CAST(NULL AS BIGINT) AS count,
    CAST(NULL AS BIGINT) AS antecedent_count,
    CAST(NULL AS BIGINT) AS consequent_count,
    CAST(NULL AS BIGINT) AS n,
    CAST(NULL AS DOUBLE) AS boost
WHERE false
