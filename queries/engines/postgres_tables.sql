-- Reads PostgreSQL's catalog. One row is a table or view that the user may read.
SELECT
    CAST(namespace.nspname AS VARCHAR) AS schema_name,
    CAST(class.relname AS VARCHAR) AS table_name
FROM pg_catalog.pg_class AS class
JOIN pg_catalog.pg_namespace AS namespace ON namespace.oid = class.relnamespace
WHERE class.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND NOT class.relispartition
    AND namespace.nspname <> 'information_schema'
    AND left(namespace.nspname, 3) <> 'pg_'
    AND has_schema_privilege(namespace.oid, 'USAGE')
    AND has_table_privilege(class.oid, 'SELECT')
ORDER BY schema_name, table_name
