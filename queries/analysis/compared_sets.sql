-- One row is a set that is counted in each group.
SELECT CAST(row_number() OVER () AS INTEGER) AS id, literals
FROM (SELECT DISTINCT unnest(sets) AS literals FROM $compared_rules) AS sets
WHERE len(literals) > 0
