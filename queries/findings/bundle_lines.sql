-- One row is an order line of a member of a bundle, in the columns of transactions/named_lines.sql.
SELECT raw_lines.basket, raw_values.member_id AS item, raw_lines.product, raw_lines.quantity, raw_lines.line_value
FROM $lines AS raw_lines
JOIN $raw_values ON raw_values.raw_value = raw_lines.raw_value
WHERE raw_lines.basket IS NOT NULL
