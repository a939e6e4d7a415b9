-- One row is a rule with its adjusted statistics. A rule with no antecedent states no association.
WITH tests AS (
    SELECT id, is_whole_rule, results.* FROM $requests JOIN $results USING (hypothesis_id) WHERE id IS NOT NULL
),

parts AS (
    SELECT id, log_q
    FROM $rule_hypotheses
    JOIN (SELECT id AS itemset_id, max(log_q) AS log_q FROM tests WHERE NOT is_whole_rule GROUP BY id) AS itemsets
        USING (itemset_id)
)

SELECT
    rules.*,
    -- The rule's cell of the 2×2 table is as far from its expected count as the tested cell is.
    coalesce((whole.count - whole.adjusted_expected) * CASE WHEN whole.is_positive THEN 1 ELSE -1 END, 0) AS adjusted_excess,
    greatest(rules.count - adjusted_excess, 0) AS adjusted_expected,
    rules.count / nullif(greatest(rules.count - adjusted_excess, 0), 0) AS adjusted_lift,
    coalesce(whole.log_p, 0) AS adjusted_log_p,
    exp(coalesce(whole.log_q, 0)) AS q_value,
    rules.log_p + rules.log_tests <= $log_alpha AS passes_fisher,
    CASE WHEN passes_fisher AND whole.log_q > $log_alpha THEN $control_names[whole.limiting_control + 1] END AS explained_by,
    coalesce(passes_fisher AND whole.log_q > $log_alpha AND whole.limiting_control = 0 AND $is_size_controlled, false) AS size_explained,
    coalesce(CASE WHEN whole.is_pair THEN whole.log_q ELSE parts.log_q END <= $log_alpha, false) AS is_productive,
    passes_fisher AND is_productive AND whole.log_q <= $log_alpha AS is_significant
FROM $rules
LEFT JOIN (SELECT * FROM tests WHERE is_whole_rule) AS whole ON whole.id = rules.id
LEFT JOIN parts ON parts.id = rules.id
