-- One row is the 2×2 table of a group against the consequent, among the baskets
-- that hold the antecedent, turned so that Fisher's test looks in the direction of the difference.
SELECT
    *,
    group_count / nullif(group_antecedent_count, 0) - count_elsewhere / nullif(antecedent_count_elsewhere, 0) AS difference,
    group_antecedent_count + antecedent_count_elsewhere AS n,
    group_antecedent_count AS antecedent_count,
    CASE WHEN difference < 0 THEN group_antecedent_count - group_count ELSE group_count END AS count,
    CASE WHEN difference < 0 THEN n - group_count - count_elsewhere ELSE group_count + count_elsewhere END AS consequent_count
FROM $tables
