-- One row is a hypothesis with its largest p-value over the controls, the control that gives it, and
-- the expected count that is nearest to the observed one. Pairs get Benjamini–Hochberg's q-value in
-- their direction, over all pairs of frequent items. Longer hypotheses get Bonferroni's.
WITH extremes AS (
    SELECT
        hypothesis_id, is_positive, length = 2 AS is_pair, log_family_size, count,
        min(x_total) AS x_total, min(y_total) AS y_total, max(n) AS n,
        max(log_p) AS log_p,
        arg_max(control, (round(log_p, 6), -control)) AS limiting_control,
        arg_max(expected, (round(log_p, 6), -control)) AS limiting_expected,
        max(expected) FILTER (WHERE control = 0) AS baseline_expected,
        arg_min(expected, (abs(count - expected) / greatest(count, expected, 1e-300), expected)) AS adjusted_expected
    FROM $tests
    GROUP BY ALL
),

-- A test can also fail for lack of baskets. A control is named only if it accounts for a fifth of the
-- distance from the count that plain independence gives.
combined AS (
    SELECT * EXCLUDE (limiting_expected) REPLACE (
        CASE WHEN (limiting_expected - x_total / n * y_total) / (count - x_total / n * y_total) >= 0.2 THEN limiting_control END
            AS limiting_control
    )
    FROM extremes
),

ranked AS (
    SELECT *, count(*) OVER (PARTITION BY is_positive ORDER BY log_p) AS rank FROM combined WHERE is_pair
)

SELECT
    * EXCLUDE (rank),
    least(min(log_p + greatest(log_family_size - ln(rank), 0)) OVER (PARTITION BY is_positive ORDER BY log_p DESC), 0) AS log_q
FROM ranked
UNION ALL
SELECT *, least(log_p + log_family_size, 0) FROM combined WHERE NOT is_pair
