-- One row is a line of one of the selected baskets.
SELECT raw_lines.* FROM $lines AS raw_lines JOIN $selected ON selected.basket = raw_lines.basket
