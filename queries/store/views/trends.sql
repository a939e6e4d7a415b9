-- Reads a run's trends. One row: a pair or bundle whose association strengthens or fades over time.
SELECT
    trend_id, -- The trend's number, from the strongest evidence
    array_to_string(list_sort(labels), ' + ') AS itemset, -- The pair or bundle as text
    items, -- Its items, sorted
    labels, -- The labels of items
    direction, -- strengthens or fades
    count, -- Dated baskets that hold every item
    early_lift, -- The adjusted lift before late_start
    late_lift, -- The adjusted lift from late_start on
    late_start, -- The first period after the mean time of expected_counts
    p_value, -- The largest p-value of the trends in lift and in both confidences
    q_value, -- The p-value after correction for the tested pairs and bundles
    period_unit, -- week, month, quarter or year
    periods, -- The first day of each period that has baskets
    counts, -- count in each period
    expected_counts -- The count expected in each period if the items were unrelated
FROM (
    SELECT trends.*, list_transform(items, lambda x: label_by_item[x]) AS labels
    FROM sqlmine_store.trends CROSS JOIN $labels AS item_labels
    WHERE run_id = $run
) AS labelled
ORDER BY trend_id
