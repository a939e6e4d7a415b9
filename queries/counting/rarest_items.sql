-- One row is the rarest item that a set needs to be present, or 0 if it has only negations.
SELECT coalesce(list_filter(literals, LAMBDA x: x % 2 = 0)[1] // 2, 0) AS item_id FROM $sets
