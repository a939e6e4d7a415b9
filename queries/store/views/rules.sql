-- Reads a run's rules. One row: a rule.
SELECT
    rule_id, -- The rule's number within its run
    kind, -- partial, implication, simple or classic
    rule, -- The rule as text, with labels and the first generator
    antecedent, -- Items present on the left
    antecedent_absent, -- Items that are each absent on the left
    consequent, -- Items present on the right
    consequent_absent, -- Items that are each absent on the right
    generators, -- The smallest antecedents that match the same baskets
    count, -- Baskets that match both sides
    antecedent_count, -- Baskets that match the left side
    consequent_count, -- Baskets that match the right side
    support, -- count / n
    confidence, -- count / antecedent_count
    lift, -- Confidence over the support of the right side
    leverage, -- Support less its value under independence
    conviction, -- Expected over observed exceptions, infinite with none
    cpir, -- The share of the possible gain in confidence that is reached
    boost, -- Confidence over that of the best rival, infinite with none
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
    list_transform(antecedent_absent, lambda x: label_by_item[x]) AS antecedent_absent_labels, -- The labels of antecedent_absent
    list_transform(consequent, lambda x: label_by_item[x]) AS consequent_labels, -- The labels of consequent
    list_transform(consequent_absent, lambda x: label_by_item[x]) AS consequent_absent_labels, -- The labels of consequent_absent
    list_transform(generators, lambda generator: {
        'items': list_transform(generator.items, lambda x: label_by_item[x]),
        'items_absent': list_transform(generator.items_absent, lambda x: label_by_item[x])
    }) AS generator_labels -- The labels of generators
FROM sqlmine_store.rules CROSS JOIN $labels
WHERE run_id = $run
ORDER BY rule_id
