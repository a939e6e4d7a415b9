-- Reads PostgreSQL's catalog. The one row is the comment on the relation $name, if that exists.
SELECT coalesce(obj_description(to_regclass($name), 'pg_class'), '') AS table_comment
WHERE to_regclass($name) IS NOT NULL
