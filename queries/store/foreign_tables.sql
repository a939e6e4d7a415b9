-- One row: a table or view of $schema that sqlmine did not publish.
SELECT lower(table_name) AS table_name
FROM information_schema.tables
WHERE table_catalog = $database
    AND lower(table_schema) = lower($schema)
    AND (table_comment IS DISTINCT FROM $ownership_mark OR table_type = 'VIEW')
