-- The one row counts the baskets whose lines fall in more than one group.
SELECT count(*) AS baskets
FROM (
    SELECT basket FROM $lines AS raw_lines
    WHERE basket IS NOT NULL
    GROUP BY basket
    HAVING min(grp) <> max(grp)
) AS split_baskets
