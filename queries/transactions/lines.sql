-- One row is an item of a basket, with its value.
SELECT basket, item, sum(line_value) AS value FROM $purchases GROUP BY basket, item
