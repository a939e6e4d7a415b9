-- One row: the table that lists the caches, or a table of one.
SELECT table_name
FROM duckdb_tables()
WHERE database_name = $database AND schema_name = 'sqlmine_store' AND regexp_full_match(table_name, 'caches|cache_[0-9a-f]{8}_\w+')
