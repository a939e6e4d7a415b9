-- One row: a schema that has one of our names, and whether it holds our marker table.
SELECT
    schemas.schema_name,
    tables.table_name IS NOT NULL AS marked
FROM duckdb_schemas() AS schemas
LEFT JOIN duckdb_tables() AS tables
    ON tables.schema_oid = schemas.oid AND tables.table_name = 'store_state'
WHERE schemas.database_name = $database
    AND lower(schemas.schema_name) IN ('sqlmine', 'sqlmine_store')
