-- Reads the source. One row is a row that passes the user's condition.
SELECT * FROM $rows AS source_rows WHERE $condition
