-- One row is a line that has a basket and a requested item, with the item's clean name.
SELECT basket, $item AS item, product, quantity, line_value
FROM $lines AS raw_lines
WHERE basket IS NOT NULL AND $is_selected
