-- One row is a frequent proposed bundle, as a rule from its rarest item to the others.
SELECT
    'bundle' AS kind, x.literals AS antecedent, [x.literals] AS generators, false AS antecedent_negated,
    y.literals AS consequent, false AS consequent_negated,
    whole.count, x.count AS antecedent_count, y.count AS consequent_count, $n AS n, NULL AS boost
FROM $proposals
JOIN $counted AS whole ON whole.literals = proposals.literals
JOIN $counted AS x ON x.literals = proposals.literals[:1]
JOIN $counted AS y ON y.literals = proposals.literals[2:]
WHERE whole.count >= $min_count
