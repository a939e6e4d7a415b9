-- One row: a view of the user's, under the name that --table gives it, with its definition.
SELECT CASE WHEN schema_name = 'main' THEN '' ELSE schema_name || '.' END || view_name AS name, sql
FROM duckdb_views()
WHERE database_name = $database AND schema_name <> 'sqlmine' AND NOT internal
