-- Reads DuckDB's catalog. One row is a column of a foreign key of a table. A key stays in its schema.
SELECT constraint_index, schema_name, referenced_table, unnest(constraint_column_names), unnest(referenced_column_names)
FROM duckdb_constraints()
WHERE database_name = $database AND schema_name = $schema AND table_name = $name AND constraint_type = 'FOREIGN KEY'
ORDER BY constraint_index, 4
