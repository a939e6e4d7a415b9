-- One row is a line that no return cancels.
SELECT raw_lines.*
FROM $lines AS raw_lines
LEFT JOIN $cancelled
    ON cancelled.basket = raw_lines.basket AND cancelled.product = raw_lines.product
WHERE cancelled.basket IS NULL
