-- One row is a test with log_p: the log of the chance that a Poisson count with this mean is at least
-- `observed` or, unless is_upper, at most that. A count on the other side of the mean has log_p 0.
SELECT
    * EXCLUDE (seen, first_ratio),
    CASE WHEN mean = 0 OR first_ratio >= 1 THEN 0 ELSE least(
        seen * ln(mean) - mean - lgamma(seen + 1) + ln(list_reduce(
            list_prepend(CAST(1 AS DOUBLE), range(
                CAST(least(15 / -ln(greatest(first_ratio, 1e-9)), 8 * sqrt(seen) + 30) AS BIGINT) + 1, 0, -1
            )),
            LAMBDA total, j: 1 + total * CASE WHEN is_upper THEN mean / (seen + j) ELSE greatest(seen - j + 1, 0) / mean END
        )),
        0
    ) END AS log_p
FROM (
    SELECT *, CAST(observed AS DOUBLE) AS seen, CASE WHEN is_upper THEN mean / (seen + 1) ELSE seen / mean END AS first_ratio
    FROM $tests
) AS tests
