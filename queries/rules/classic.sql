-- One row is a confident rule, in the columns of no_rules.sql.
SELECT
    'classic' AS kind,
    splits.antecedent,
    [splits.antecedent] AS generators,
    false AS antecedent_negated,
    splits.consequent,
    false AS consequent_negated,
    splits.count,
    antecedent.count AS antecedent_count,
    consequent.count AS consequent_count,
    CAST($n AS BIGINT) AS n,
    CAST(NULL AS DOUBLE) AS boost
FROM $splits
JOIN $frequent_sets AS antecedent ON antecedent.literals = splits.antecedent
JOIN $frequent_sets AS consequent ON consequent.literals = splits.consequent
WHERE CAST(splits.count AS HUGEINT) * $confidence_denominator
        >= CAST(antecedent.count AS HUGEINT) * $confidence_numerator
    AND $is_allowed
