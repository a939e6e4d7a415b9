-- The one row says what could keep the current role from dropping and recreating the table $name.
SELECT
    CAST(pg_get_userbyid(class.relowner) AS VARCHAR) AS owner_name,
    pg_has_role(class.relowner, 'USAGE') OR pg_has_role(namespace.nspowner, 'USAGE') AS may_drop,
    has_schema_privilege(namespace.oid, 'CREATE') AS may_create,
    (
        SELECT min(pg_describe_object(dependency.classid, dependency.objid, 0))
        FROM pg_catalog.pg_depend AS dependency
        WHERE dependency.refclassid = class.tableoid
            AND dependency.refobjid = class.oid
            AND dependency.deptype = 'n'
            -- A constraint or a policy of the table itself is dropped with it.
            AND NOT EXISTS (
                SELECT 1
                FROM pg_catalog.pg_depend AS automatic
                WHERE automatic.classid = dependency.classid
                    AND automatic.objid = dependency.objid
                    AND automatic.refobjid = class.oid
                    AND automatic.deptype IN ('a', 'i')
            )
    ) AS dependent_object
FROM pg_catalog.pg_class AS class
JOIN pg_catalog.pg_namespace AS namespace ON namespace.oid = class.relnamespace
WHERE class.oid = to_regclass($name)
