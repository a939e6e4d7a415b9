-- One row is one of the few codes and labels most like a mistyped name.
SELECT name
FROM (SELECT DISTINCT unnest([item, label]) AS name FROM $items WHERE kind <> 'unknown') AS names
ORDER BY jaro_winkler_similarity(lower(name), lower($name)) DESC, name
LIMIT 8
