-- Reads PostgreSQL's catalog. One row is a column of a foreign key of the relation $name.
SELECT
    CAST(foreign_key.oid AS BIGINT) AS key_id,
    CAST(space.nspname AS VARCHAR) AS target_schema,
    CAST(target.relname AS VARCHAR) AS target_table,
    CAST(own.attname AS VARCHAR) AS column_name,
    CAST(referenced.attname AS VARCHAR) AS target_column
FROM pg_catalog.pg_constraint AS foreign_key
JOIN pg_catalog.pg_class AS target ON target.oid = foreign_key.confrelid
JOIN pg_catalog.pg_namespace AS space ON space.oid = target.relnamespace
JOIN pg_catalog.pg_attribute AS own ON own.attrelid = foreign_key.conrelid
JOIN pg_catalog.pg_attribute AS referenced ON referenced.attrelid = foreign_key.confrelid
WHERE foreign_key.contype = 'f' AND foreign_key.conrelid = to_regclass($name)
    AND array_position(foreign_key.conkey, own.attnum) = array_position(foreign_key.confkey, referenced.attnum)
-- A key to a partitioned table comes before its copies for each partition.
ORDER BY foreign_key.oid, own.attnum
