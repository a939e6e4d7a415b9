-- The one row lists the key at which each batch after the first starts.
-- A thousandth of the baskets shows where to cut; one more keeps that sample from being empty.
WITH sampled AS (
    SELECT basket FROM $lines AS raw_lines WHERE hash(basket) >> 54 = 0
    UNION ALL
    SELECT * FROM (SELECT basket FROM $lines AS raw_lines WHERE basket IS NOT NULL LIMIT 1) AS any_line
)

SELECT quantile_disc(basket, $shares) AS starts FROM sampled
