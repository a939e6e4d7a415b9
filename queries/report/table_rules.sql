-- One row: one of the first $limit rules, as the page's scripts read it.
-- Measures are text, since JSON has no infinity, and have six digits, which halves the file.
SELECT
    default_rank AS rank,
    {'present': antecedent, 'absent': antecedent_absent, 'negated': antecedent_negated} AS antecedent,
    {'present': consequent, 'absent': consequent_absent, 'negated': consequent_negated} AS consequent,
    count, antecedent_count, verdict, control, kind,
    format('{:.6g}', lift) AS lift,
    format('{:.6g}', adjusted_lift) AS adjusted_lift,
    format('{:.6g}', boost) AS boost,
    format('{:.6g}', cpir) AS cpir,
    format('{:.3g}', p_adjusted) AS p_adjusted,
    format('{:.3g}', q_value) AS q_value
FROM $rules
WHERE NOT redundant AND default_rank <= $limit
ORDER BY default_rank
