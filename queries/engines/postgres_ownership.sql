-- The one row says what the current role may do with the existing PostgreSQL table $name.
SELECT
    CAST(pg_get_userbyid(class.relowner) AS VARCHAR) AS owner_name,
    pg_has_role(class.relowner, 'USAGE') AS is_owner,
    has_table_privilege(class.oid, 'SELECT')
        AND has_table_privilege(class.oid, 'INSERT')
        AND has_table_privilege(class.oid, 'DELETE') AS may_refill
FROM pg_catalog.pg_class AS class
WHERE class.oid = to_regclass($name)
