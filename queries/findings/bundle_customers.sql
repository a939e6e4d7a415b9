-- One row is a bundle, and the number of known customers with a basket that holds it.
SELECT conditions.id, 0 AS group_number, CAST(count(DISTINCT lines.customer) AS BIGINT) AS count
FROM $lines
JOIN $conditions ON conditions.item_id = lines.item_id
WHERE (lines.item_bitmask & conditions.required_bits) = conditions.required_bits
    AND len(list_filter(conditions.required_items, LAMBDA x: NOT list_contains(lines.items, x))) = 0
GROUP BY conditions.id
