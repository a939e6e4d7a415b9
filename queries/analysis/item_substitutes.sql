-- One row is a substitute of the item. A run stored in format 1 has only expected_by_size.
SELECT
    items.item, items.label, substitutes.count, coalesce(adjusted_expected, expected_by_size) AS expected,
    adjusted_lift, q_value
FROM $substitutes
JOIN $items ON items.item = CASE WHEN item_a = $item THEN item_b ELSE item_a END AND items.kind <> 'unknown'
WHERE $item IN (item_a, item_b)
ORDER BY q_value, adjusted_lift, log10_p, items.item
