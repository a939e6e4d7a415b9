-- The one row is the proper superset of a closed set that gives its mxs.
SELECT literals, count
FROM $closed_sets
WHERE count < $count AND list_has_all(literals, $literals)
ORDER BY count DESC, literals
LIMIT 1
