-- One row is a side that the hypotheses need, and that the item counts do not cover.
SELECT id, literals, count
FROM $sides
WHERE id > $last_item AND id IN (SELECT unnest([x_id, y_id, known_id]) FROM $hypotheses)
