-- Reads a run's itemsets of interest. One row: a member of PL or NL.
SELECT
    items, -- The items of the set
    count, -- Baskets that hold them all
    frequent, -- True in PL, false in NL
    list_transform(items, lambda x: label_by_item[x]) AS labels -- The labels of items
FROM sqlmine_store.itemsets_of_interest CROSS JOIN $labels
WHERE run_id = $run
ORDER BY frequent DESC, len(items), items
