-- One row is a set of literals that has at least one present item.
SELECT DISTINCT id, literals, negated_items
FROM $revenue_rules
WHERE list_bool_or(list_transform(literals, LAMBDA x: x % 2 = 0))
