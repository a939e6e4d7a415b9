-- One row is a closure with a 63-bit signature, which prefilters subset tests: a subset sets no bit that its
-- superset does not.
SELECT
    id,
    literals,
    coalesce(list_bit_or(list_transform(literals, LAMBDA x: CAST(1 AS BIGINT) << (x % 63))), 0) AS signature
FROM $closures
WHERE id IN (SELECT id FROM $sets)
