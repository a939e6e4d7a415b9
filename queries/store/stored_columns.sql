-- One row: a table of sqlmine_store, with the names of its columns.
SELECT table_name, list(column_name) AS column_names
FROM duckdb_columns()
WHERE database_name = $database AND schema_name = 'sqlmine_store'
GROUP BY table_name
