-- Reads a run's findings. One row: a line of the summary.
SELECT
    position, -- Its position in the summary
    section, -- together, instead or background
    finding, -- The finding in plain words
    origin, -- The view that it comes from
    rule_id, -- Its row there, for rules and cpir_rules
    items, -- The items that it names
    count, -- Baskets that it rests on
    confidence, -- The confidence of its rule
    lift, -- Observed over expected baskets
    p_adjusted, -- Its adjusted p-value
    list_transform(items, lambda x: label_by_item[x]) AS labels, -- The labels of items
    adjusted_lift, -- count / expected
    q_value, -- The false discovery rate of the test that adjusts for the controls
    expected, -- The count expected under the controls
    coverage -- With --consequent, the share of its baskets that the findings so far cover
FROM sqlmine_store.findings CROSS JOIN $labels
WHERE run_id = $run
ORDER BY position
