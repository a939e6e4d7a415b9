-- Reads DuckDB's catalog. One row is a table or view of the user's in an attached database.
SELECT schema_name, table_name
FROM (
    SELECT database_name, schema_name, table_name FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name FROM duckdb_views() WHERE NOT internal
) AS relations
WHERE database_name = $database AND schema_name NOT IN ('sqlmine', 'sqlmine_store')
ORDER BY schema_name, table_name
