-- Reads the lines of a text file. One row is a line, as a list of its items.
WITH fields AS (
    SELECT
        CASE
            -- Matching quotes is slow, and few lines have any.
            WHEN contains(line, '"') THEN list_transform(
                regexp_extract_all($line, $field),
                LAMBDA field: CASE
                    WHEN regexp_full_match(field, ' *".*"')
                        THEN replace(regexp_extract(field, '"(.*)"', 1), '""', '"')
                    ELSE field
                END
            )
            ELSE list_filter(string_split($line, $separator), LAMBDA field: field <> '')
        END AS items
    FROM $lines
)

SELECT $items AS items FROM fields
