-- One row is an item of the new baskets that the run never saw.
SELECT item
FROM $items
WHERE kind <> 'unknown'
    AND item NOT IN (SELECT item FROM $run_items)
    AND NOT list_has_any(CAST($ignored AS VARCHAR[]), [item, label, attribute])
ORDER BY item_id
