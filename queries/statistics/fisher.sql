-- One row is a rule with log_p: the log of the chance, given the margins of its 2×2 table, of a
-- count at least as large. The tail that leads away from the mean is summed, from its first term.
WITH rules AS (
    SELECT * FROM $rules
),

oriented AS (
    SELECT
        *,
        CAST(count AS HUGEINT) * n >= CAST(antecedent_count AS HUGEINT) * consequent_count AS above,
        -- Below the mean, p = 1 - P(count - 1 or fewer), which is a tail of the mirrored table.
        CAST(CASE WHEN above THEN count ELSE antecedent_count - count + 1 END AS DOUBLE) AS a,
        antecedent_count - a AS b,
        CASE WHEN above THEN consequent_count ELSE n - consequent_count END - a AS c,
        n - a - b - c AS d
    FROM (SELECT DISTINCT count, antecedent_count, consequent_count, n FROM rules) AS tables
),

-- log(x!) is x·log(x) - x plus a small remainder. Taking the two apart keeps the digits that
-- differences of lgamma lose at 10^8.
tails AS (
    SELECT
        *,
        list_sum(list_transform(
            [a + b, c + d, a + c, b + d, n, a, b, c, d],
            LAMBDA x, i: CASE WHEN i <= 4 THEN 1 ELSE -1 END * CASE
                WHEN x = 0 THEN 0
                WHEN x < 1000 THEN lgamma(x + 1) - x * ln(x) + x
                ELSE ln(2 * pi() * x) / 2 + 1 / (12 * x)
            END
        ))
        - CASE WHEN a > 0 THEN a * ln(a * n / ((a + b) * (a + c))) ELSE 0 END
        - CASE WHEN b > 0 THEN b * ln(b * n / ((a + b) * (b + d))) ELSE 0 END
        - CASE WHEN c > 0 THEN c * ln(c * n / ((c + d) * (a + c))) ELSE 0 END
        - CASE WHEN d > 0 THEN d * ln(d * n / ((c + d) * (b + d))) ELSE 0 END AS log_first,
        -- Terms shrink at least as fast as the first ratio, and as a bell curve.
        CAST(least(
            b,
            c,
            25 / ln(greatest((a + 1) * (d + 1) / (b * c), 1)) + 1,
            8 * sqrt(least(a, b, c, d)) + 30
        ) AS BIGINT) AS terms
    FROM oriented
    WHERE least(b, c) >= 0
),

summed AS (
    SELECT
        count, antecedent_count, consequent_count, n, above,
        log_first + ln(list_reduce(
            list_prepend(CAST(1 AS DOUBLE), range(terms, 0, -1)),
            LAMBDA total, j: 1 + total * (b - j + 1) * (c - j + 1) / ((a + j) * (d + j))
        )) AS log_tail
    FROM tails
)

SELECT rules.*, least(coalesce(CASE WHEN above THEN log_tail ELSE ln(1 - exp(log_tail)) END, 0), 0) AS log_p
FROM rules LEFT JOIN summed USING (count, antecedent_count, consequent_count, n)
