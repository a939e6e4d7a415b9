-- One row is a partner of the item that is no substitute, strongest first.
SELECT other_item AS item, other_label AS label, count, confidence, lift, adjusted_lift, q_value, explained_by, relation
FROM $item_pairs
WHERE item_pairs.item = $item AND relation IS DISTINCT FROM 'substitute'
ORDER BY rank
