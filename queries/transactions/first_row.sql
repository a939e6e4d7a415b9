-- The one row holds the number of the first source row that meets the condition.
SELECT min(row_index) AS row_index
FROM (SELECT row_number() OVER () AS row_index, $condition AS is_match FROM $rows AS source_rows) AS numbered
WHERE is_match
