-- One row is a row of `$rows` in which neither `literal` nor `$other_literal` is represented by another
-- literal.
WITH represented AS (
    SELECT literal FROM $equivalent_items WHERE literal <> representative
)

SELECT * FROM $rows AS input_rows
WHERE input_rows.literal NOT IN (SELECT literal FROM represented)
    AND $other_literal NOT IN (SELECT literal FROM represented)
