-- One row is a frequent set with at most one literal from each categorical column.
SELECT literals, any_value(count) AS count
FROM (SELECT literals, count, unnest(literals) AS literal FROM $frequent_sets) AS members
JOIN $items ON items.item_id = members.literal // 2
GROUP BY literals
HAVING count(DISTINCT items.attribute) = count(items.attribute)
