-- One row is an item of the run that is missing from $items, numbered after those.
SELECT
    CAST(row_number() OVER (ORDER BY run_items.item_id) + (SELECT count(*) FROM $items) AS INTEGER) AS item_id,
    run_items.item,
    run_items.label,
    run_items.attribute,
    run_items.kind,
    markers.item_id AS unknown_id
FROM $run_items
LEFT JOIN $items AS markers ON markers.kind = 'unknown' AND markers.attribute = run_items.attribute
WHERE run_items.kind <> 'unknown' AND run_items.item NOT IN (SELECT item FROM $items)
