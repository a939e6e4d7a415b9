-- One row lists a row's numbers.
SELECT CAST([$item_ids] AS INTEGER[]) AS listed, weight, $columns FROM $attribute_rows
