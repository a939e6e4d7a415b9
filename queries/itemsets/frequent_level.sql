-- One row is a candidate that is frequent.
SELECT literals, count
FROM $counted SEMI JOIN $candidates USING (literals)
WHERE count >= $min_count
