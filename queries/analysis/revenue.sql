-- One row is a set of literals, and the value of its own
-- items in the baskets that hold it. Decimals add up alike in any order.
SELECT matches.id, sum(line_values.line_value) AS revenue
FROM $matches
JOIN $present_items ON present_items.id = matches.id
JOIN $line_values ON line_values.basket = matches.basket AND line_values.item_id = present_items.item_id
GROUP BY matches.id
