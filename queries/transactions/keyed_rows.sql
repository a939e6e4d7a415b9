-- One row is one of its rows, with the key that names it.
SELECT $cells, $extras, CAST(1 AS BIGINT) AS weight
FROM $rows AS source_rows
