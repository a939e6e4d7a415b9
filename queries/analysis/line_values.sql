-- One row is an item of a basket that some rule names, with its value. A value that no decimal can hold counts as missing.
SELECT basket, item AS item_id, CAST(sum(CASE WHEN abs(line_value) < 1e18 THEN line_value END) AS DECIMAL(28, 6)) AS line_value
FROM $purchases
GROUP BY basket, item
