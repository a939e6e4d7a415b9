-- One row: an item and its name. Labels that differ only in whitespace look alike in HTML, so they get the code too.
SELECT
    item,
    CASE
        WHEN label <> item AND count(*) OVER (PARTITION BY trim(regexp_replace(label, '\s+', ' ', 'g'))) > 1
            THEN label || ' (' || item || ')'
        ELSE label
    END AS name,
    attribute,
    count
FROM $items
ORDER BY count DESC, item
