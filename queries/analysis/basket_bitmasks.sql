-- One row is a basket that holds an item of $item_bits, with a bit for each such item.
SELECT basket_lines.basket, bit_or(item_bits.bit) AS bitmask, max(basket_lines.weight) AS weight
FROM $lines AS basket_lines
JOIN $item_bits ON item_bits.item = basket_lines.item
GROUP BY basket_lines.basket
