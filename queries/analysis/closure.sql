-- The one row is the closure of a set, which has the set's count. An infrequent
-- set has no row.
SELECT literals, count
FROM $closed_sets
WHERE list_has_all(literals, $literals)
ORDER BY count DESC, len(literals) DESC
LIMIT 1
