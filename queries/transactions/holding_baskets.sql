-- One row is the key of a basket with a line of one of the raw values.
SELECT DISTINCT raw_lines.basket
FROM $lines AS raw_lines
JOIN $raw_values ON raw_values.raw_value = raw_lines.raw_value
