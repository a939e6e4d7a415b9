-- The one row counts the lines that are not appended, and that belong to the basket of one that is.
WITH appended AS (
    SELECT basket, count(*) AS lines
    FROM (SELECT $basket AS basket FROM $appended_rows AS source_rows) AS keyed
    WHERE basket IS NOT NULL
    GROUP BY basket
),

matched AS (
    SELECT count(*) AS lines
    FROM (SELECT $basket AS basket FROM $rows AS source_rows) AS keyed
    JOIN appended ON appended.basket = keyed.basket
)

SELECT matched.lines - totals.lines AS late_lines
FROM matched CROSS JOIN (SELECT coalesce(sum(lines), 0) AS lines FROM appended) AS totals
