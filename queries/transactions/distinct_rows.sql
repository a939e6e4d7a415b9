-- One row stands for all that are identical.
SELECT $columns, count(*) AS weight FROM $rows AS attribute_rows GROUP BY $columns
