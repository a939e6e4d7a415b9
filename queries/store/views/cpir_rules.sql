-- Reads a run's CPIR rules. One row: a rule of Wu, Zhang and Zhang.
SELECT
    rule_id, -- The rule's number within its run, apart from those in rules
    rule, -- The rule as text, with labels
    antecedent, -- Items on the left
    antecedent_negated, -- Whether the left side means not all of them
    consequent, -- Items on the right
    consequent_negated, -- Whether the right side means not all of them
    count, -- Baskets that match both sides
    antecedent_count, -- Baskets that match the left side
    consequent_count, -- Baskets that match the right side
    known_count, -- Baskets in which all the rule's items are known
    support, -- The count as a share of the baskets
    confidence, -- count / antecedent_count
    lift, -- Confidence over the support of the right side
    interest, -- Support less its value under independence
    cpir, -- The share of the possible gain in confidence that is reached
    p_value, -- One-sided Fisher test of independence
    log10_p, -- The logarithm of p_value, which does not underflow
    p_adjusted, -- p_value, corrected for every rule that could have been found
    size_explained, -- Whether basket size alone explains the rule
    adjusted_lift, -- Observed over expected baskets, under the control that brings it nearest to 1
    q_value, -- The false discovery rate of the test that adjusts for the controls
    explained_by, -- The control that explains the rule, if one does
    is_productive, -- Whether each literal is associated with the rest of the rule
    is_significant, -- Whether p_adjusted and q_value are within alpha, and the rule is productive
    list_transform(antecedent, lambda x: label_by_item[x]) AS antecedent_labels, -- The labels of antecedent
    list_transform(consequent, lambda x: label_by_item[x]) AS consequent_labels -- The labels of consequent
FROM sqlmine_store.cpir_rules CROSS JOIN $labels
WHERE run_id = $run
ORDER BY rule_id
