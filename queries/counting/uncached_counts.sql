-- One row is a set, with its count, that is not cached yet.
SELECT literals, count FROM $sets ANTI JOIN $counted USING (literals)
