-- Reads a run's bundles. One row: a set of items that sell together.
SELECT
    bundle_id, -- The bundle's number, from the strongest evidence
    array_to_string(list_sort(labels), ' + ') AS bundle, -- The bundle as text
    items, -- Its items, sorted
    labels, -- The labels of items
    count, -- Baskets that hold every item
    adjusted_lift, -- count over the count expected if its two parts were unrelated, given the controls
    q_value, -- The corrected p-value of that test
    customer_count, -- Known customers with such a basket
    revenue, -- The value of its items in those baskets
    CAST(list_sum(missed_counts) AS BIGINT) AS missed_count, -- Baskets that hold all but one of its items
    missed_counts, -- missed_count by the missing item, in the order of items
    missed_revenue -- The value of completing all those baskets
FROM (
    SELECT bundles.*, list_transform(items, lambda x: label_by_item[x]) AS labels
    FROM sqlmine_store.bundles CROSS JOIN $labels AS item_labels
    WHERE run_id = $run
) AS labelled
ORDER BY revenue DESC NULLS LAST, bundle_id
