-- One row is a basket and its list of items.
SELECT $basket AS basket, $items AS raw_values, $basket_columns
FROM $rows AS source_rows
