-- One row is an item, and a frequent item whose count equals that of the first item's negation.
-- The two are complements if the set in `literals` has that count too.
SELECT
    negated.item_id,
    other.item_id AS other_id,
    list_reverse_sort([negated.item_id * 2 + 1, other.item_id * 2]) AS literals,
    other.count
FROM $item_counts AS negated
JOIN $item_counts AS other ON other.count = negated.known_count - negated.count
JOIN $items AS negated_item ON negated_item.item_id = negated.item_id
JOIN $items AS other_item ON other_item.item_id = other.item_id
WHERE negated.item_id <> other.item_id AND other.count >= $min_count
    AND negated_item.kind <> 'unknown' AND other_item.kind <> 'unknown'
