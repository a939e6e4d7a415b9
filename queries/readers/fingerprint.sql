-- Reads the source. The one row changes when a mined value does, whatever the order of the rows.
-- DuckDB combines the columns' hashes by XOR, so without the second hash a swap could cancel out.
WITH hashed AS (
    SELECT hash(hash($columns)) AS row_hash, $cells FROM $rows AS source_rows
)

SELECT count(*) AS row_count, CAST(sum(CAST(row_hash >> 33 AS BIGINT)) AS BIGINT) AS checksum, $aggregates
FROM hashed
