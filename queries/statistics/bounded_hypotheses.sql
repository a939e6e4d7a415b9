-- One row is a positive hypothesis of three or more literals, with each side replaced by its rarest
-- item. That can only raise the expected count, so one that passes like this needs no counting.
SELECT * REPLACE (x_item AS x_id, y_item AS y_id)
FROM $hypotheses
WHERE length > 2 AND is_positive AND uses_size_weight AND NOT counts_absence
