-- One row is a line whose item is replaced by its category.
SELECT
    basket,
    coalesce(categories.category, $item) AS raw_value,
    product,
    label,
    quantity,
    unreadable,
    line_value,
    $basket_columns
FROM $lines AS raw_lines
LEFT JOIN $categories ON categories.item = $code
