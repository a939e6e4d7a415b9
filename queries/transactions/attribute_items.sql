-- One row is an item of an attribute table. One JSON text binds far faster than thousands of literals.
SELECT fields[1] AS item, fields[1] AS label, fields[2] AS attribute, fields[3] AS kind, CAST(fields[4] AS BIGINT) AS lines
FROM (SELECT unnest(from_json($rows, '[["VARCHAR"]]')) AS fields) AS listed
