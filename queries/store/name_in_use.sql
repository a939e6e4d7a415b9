-- One row: the table or view that has this name.
SELECT table_type
FROM information_schema.tables
WHERE table_catalog = $database AND table_schema = 'main' AND lower(table_name) = lower($name)
