-- One row is a PostgreSQL type whose OID is in $type_ids, with its one-letter category.
SELECT
    CAST(types.oid AS BIGINT) AS type_id,
    CAST(types.typname AS VARCHAR) AS type_name,
    CAST(types.typcategory AS VARCHAR) AS category
FROM pg_catalog.pg_type AS types
WHERE CAST(types.oid AS BIGINT) IN ($type_ids)
