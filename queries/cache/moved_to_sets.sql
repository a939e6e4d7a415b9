-- One row is a pair whose items are now both common, as in counted_sets.sql.
SELECT CAST([anchor, partner] AS INTEGER[]) AS literals, 0 AS group_number, count, false AS is_bound
FROM $moved
WHERE NOT is_rare
