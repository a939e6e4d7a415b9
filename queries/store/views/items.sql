-- Reads a run's items and their counts. One row: an item.
SELECT
    items.item, -- The item, as it appears in the source
    items.label, -- Its name from --label, or else the item
    items.attribute, -- Its column, in the columns layout
    counts.count, -- Baskets that hold it
    counts.count / runs.basket_count AS support, -- The count as a share of all baskets
    counts.known_count -- Baskets in which its column is not missing
FROM sqlmine_store.items AS items
JOIN sqlmine_store.item_counts AS counts USING (run_id, item_id)
JOIN sqlmine_store.runs AS runs USING (run_id)
WHERE run_id = $run AND items.kind <> 'unknown'
ORDER BY counts.count DESC, items.item
