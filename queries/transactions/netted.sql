-- One row is a product that a basket kept, with its value net of returns.
SELECT basket, item, sum(line_value) AS line_value
FROM $lines AS named_lines
GROUP BY basket, item, $product
HAVING sum(quantity) >= 1e-9
