-- One row: a map from each item of a run to its label.
-- A lookup scans the keys in order, so the frequent items come first.
SELECT map_from_entries(list((item, label) ORDER BY count DESC)) AS label_by_item
FROM (
    SELECT item, min(label) AS label, max(count) AS count
    FROM sqlmine_store.items AS items
    LEFT JOIN sqlmine_store.item_counts AS counts USING (run_id, item_id)
    WHERE run_id = $run AND kind <> 'unknown'
    GROUP BY item
) AS labelled_items
