-- Reads the lines of an Orange basket file. One row is a line, as a list of the items whose
-- quantity is not zero. A bar or a semicolon starts the class or meta items.
WITH entries AS (
    SELECT regexp_extract_all(line, '(?:"[^"]*"|[^,;|\t])+') AS fields FROM $lines
)

SELECT
    list_transform(
        list_filter(fields, LAMBDA field: NOT regexp_matches(field, '= *0*\.?0+ *$')),
        LAMBDA field: regexp_replace(
            trim(regexp_replace(field, '= *[-+.\deE]+ *$', '')), '^"(.*)"$', '\1'
        )
    ) AS items
FROM entries
