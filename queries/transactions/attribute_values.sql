-- One row is a value that is encoded by its text: any missing one, any in a column of categories,
-- and any text in a column that is cut into ranges. Zeros are there to be counted.
SELECT column_index, raw_value, row_count, is_missing, number
FROM $cells
WHERE is_missing
    OR column_index IN ($categorical)
    OR (column_index IN ($numeric) AND (number IS NULL OR number = 0))
