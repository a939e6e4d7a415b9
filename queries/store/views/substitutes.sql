-- Reads a run's substitutes. One row: two items that meet less often than chance allows.
SELECT
    item_a, -- The item that sorts first
    item_b, -- The other item
    count, -- Baskets that hold both
    count_a, -- Baskets that hold item_a
    count_b, -- Baskets that hold item_b
    expected, -- The count expected under independence
    expected_by_size, -- The count expected given the sizes of their baskets
    p_value, -- The chance of so low a count
    log10_p, -- The logarithm of p_value, which does not underflow
    p_adjusted, -- p_value, corrected for all pairs of frequent items
    companions, -- Items that go with both
    label_by_item[item_a] AS label_a, -- The label of item_a
    label_by_item[item_b] AS label_b, -- The label of item_b
    list_transform(companions, lambda x: label_by_item[x]) AS companion_labels, -- The labels of companions
    adjusted_expected, -- The count expected under the control that brings it nearest to count
    adjusted_lift, -- count / adjusted_expected
    q_value, -- The false discovery rate of the test that adjusts for the controls
    similarity -- The cosine of the two items' associations with all other items
FROM sqlmine_store.substitutes CROSS JOIN $labels
WHERE run_id = $run
ORDER BY q_value, p_adjusted, log10_p, item_a, item_b
