-- One row: the connection's current database.
SELECT database_name, path, readonly FROM duckdb_databases() WHERE database_name = current_database()
