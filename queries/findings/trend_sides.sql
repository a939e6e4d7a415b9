-- One row is a set to count by period: an itemset or one of its sides. A single item keeps its item_id.
SELECT
    CAST(CASE WHEN len(literals) = 1 THEN literals[1] // 2 ELSE $last_item + row_number() OVER () END AS INTEGER) AS id,
    CAST(literals AS INTEGER[]) AS literals
FROM (SELECT DISTINCT unnest([literals, x, y]) AS literals FROM $sets) AS sides
