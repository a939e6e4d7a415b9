-- One row is a rule in a group, against the other groups. The test is
-- two-sided, and Bonferroni counts each one that could be made. Two groups make one test.
WITH adjusted AS (
    SELECT
        *,
        CASE WHEN difference IS NOT NULL THEN least(log_p + ln(2), 0) END AS log_two_sided_p,
        log_two_sided_p + ln(greatest(count(difference) OVER () / CASE WHEN $group_total = 2 THEN 2 ELSE 1 END, 1))
            AS log_adjusted
    FROM $tested
),

-- The rules' text is joined last, so that no sort copies it for each group.
ranked AS (
    SELECT *, row_number() OVER (ORDER BY round(log_two_sided_p, 9), origin DESC, rule_id, grp) AS position FROM adjusted
)

SELECT
    rule_id,
    kind,
    rule,
    grp AS "group",
    group_count AS count,
    group_antecedent_count AS antecedent_count,
    group_count / nullif(group_antecedent_count, 0) AS confidence,
    count_elsewhere AS count_elsewhere,
    antecedent_count_elsewhere AS antecedent_count_elsewhere,
    count_elsewhere / nullif(antecedent_count_elsewhere, 0) AS confidence_elsewhere,
    difference,
    exp(log_two_sided_p) AS p_value,
    log_two_sided_p / ln(10) AS log10_p,
    CASE WHEN log_adjusted > 0 THEN 1 ELSE exp(log_adjusted) END AS p_adjusted,
    coalesce(log_adjusted <= ln($alpha), false) AS significant,
    itemset, negation_count, is_redundant, is_productive, position
FROM ranked JOIN $compared_rules USING (origin, rule_id)
