-- One row is a frequent literal: 2 * item_id for an item, plus 1 for its negation. A negation that equals
-- another item is left out. `positive_literal` is the literal that is counted in its place: the item itself,
-- unless the item has missing values, where s(¬a) is not n - s(a).
WITH both_signs AS (
    SELECT item_id * 2 AS literal, item_id, false AS absent, count FROM $item_counts
    UNION ALL
    SELECT item_counts.item_id * 2 + 1, item_counts.item_id, true, known_count - count
    FROM $item_counts JOIN $items ON items.item_id = item_counts.item_id
    WHERE $is_negated AND item_counts.item_id NOT IN (SELECT item_id FROM $complements)
)

SELECT
    both_signs.*,
    items.unknown_id,
    CASE WHEN items.unknown_id IS NULL THEN items.item_id * 2 ELSE both_signs.literal END AS positive_literal
FROM both_signs JOIN $items ON items.item_id = both_signs.item_id
WHERE both_signs.count >= $min_count AND items.kind <> 'unknown'
