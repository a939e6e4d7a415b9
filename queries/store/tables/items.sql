-- One row: an item, or the marker of a column's missing values.
SELECT
    $run_id::INTEGER AS run_id,
    item_id::INTEGER AS item_id,
    item::VARCHAR AS item,
    label::VARCHAR AS label,
    attribute::VARCHAR AS attribute,
    kind::VARCHAR AS kind,
    unknown_id::INTEGER AS unknown_id
FROM $items
