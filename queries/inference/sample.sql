-- One row is one of the source's first rows, which stays on the engine.
SELECT $cells, 1 AS weight FROM $rows AS source_rows LIMIT $n
