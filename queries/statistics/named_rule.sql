-- The one row is a rule x → y, with its 2×2 table, in the columns that rule_hypotheses.sql reads.
SELECT
    1 AS id, 'asked' AS kind, x.literals AS generator, y.literals AS conclusion,
    false AS antecedent_negated, false AS consequent_negated,
    whole.count, x.count AS antecedent_count, y.count AS consequent_count, $n AS n,
    0 AS log_p, 0 AS log_tests
FROM $counted AS x CROSS JOIN $counted AS y CROSS JOIN $counted AS whole
WHERE x.literals = $x AND y.literals = $y AND whole.literals = list_reverse_sort($x || $y)
