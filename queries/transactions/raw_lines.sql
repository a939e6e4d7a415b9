-- One row is a line, with its item as it is spelt there.
-- `product` is what a return cancels, and differs from `raw_value` when categories are mined.
SELECT
    $basket AS basket,
    $raw_value AS raw_value,
    $product AS product,
    $label AS label,
    $quantity AS quantity,
    $unreadable AS unreadable,
    $value AS line_value,
    $basket_columns
FROM $rows AS source_rows
