-- The one row is the shape of the first values of a JSON column: 'object' if any holds an object
-- or a nested list, else 'list' if any is a list, else 'scalar'.
SELECT
    CASE
        WHEN bool_or(left(json_text, 1) = '{' OR left(json_text, 2) IN ('[{', '[[')) THEN 'object'
        WHEN bool_or(left(json_text, 1) = '[') THEN 'list'
        ELSE 'scalar'
    END AS shape
FROM (SELECT json_text FROM $documents WHERE json_text <> 'null' LIMIT $sample_rows) AS sampled
