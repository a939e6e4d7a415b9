-- Reads the lines of an SPMF file. One row is a transaction, as a list of its item names.
WITH numbered_lines AS (
    SELECT row_number() OVER () AS line_number, trim(line) AS line FROM $lines
),

declarations AS (
    SELECT DISTINCT
        split_part(line, '=', 2) AS code,
        regexp_replace(line, '^@ITEM=[^=]*=', '') AS name
    FROM numbered_lines
    WHERE starts_with(line, '@ITEM=')
),

-- Two codes with one name stay two items.
item_names AS (
    SELECT
        code,
        CASE WHEN count(*) OVER (PARTITION BY name) > 1 THEN name || ' (' || code || ')' ELSE name END
            AS name
    FROM declarations
),

-- Utilities follow the first colon.
entries AS (
    SELECT line_number, unnest(regexp_extract_all(split_part(line, ':', 1), '\S+')) AS code
    FROM numbered_lines
    WHERE NOT regexp_matches(line, '^[#%@]')
)

SELECT list_sort(list(coalesce(item_names.name, entries.code))) AS items
FROM entries
LEFT JOIN item_names ON entries.code = item_names.code
GROUP BY line_number
ORDER BY line_number
