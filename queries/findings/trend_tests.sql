-- One row is an itemset and a measure: its lift, or its confidence from either side. `z` is the quasi-Poisson
-- score statistic for a slope of the measure's logarithm over the periods, with its denominator as the exposure.
WITH totals AS (
    SELECT
        *,
        list_sum(counts) AS total,
        total / list_sum(x_counts) AS p,
        total / list_sum(y_counts) AS q,
        list_transform(counts, LAMBDA count, i: CAST(i AS DOUBLE)) AS times
    FROM $series
    WHERE total > 0
),

-- The set's count is part of each denominator, which lowers the variance below Poisson's.
measures AS (
    SELECT
        id, counts, times, total,
        unnest([true, false, false]) AS is_lift,
        unnest([expected_counts, x_counts, y_counts]) AS exposures,
        unnest([1 - p - q + 2 * p * q, 1 - p, 1 - q]) AS min_dispersion
    FROM totals
),

fitted AS (
    SELECT *, list_transform(exposures, LAMBDA exposure: exposure * scale) AS means
    FROM (SELECT *, total / greatest(list_sum(exposures), 1e-9) AS scale FROM measures) AS scaled
),

moments AS (
    SELECT
        *,
        list_inner_product(means, times) / total AS mean_time,
        list_inner_product(counts, times) - total * mean_time AS score,
        greatest(list_sum(list_transform(means, LAMBDA mean, i: mean * i * i)) - total * mean_time ** 2, 1e-9) AS information,
        list_sum(list_transform(means, LAMBDA mean, i: counts[i] ** 2 / nullif(mean, 0))) - total AS chi_square,
        len(list_filter(means, LAMBDA mean: mean > 0)) AS period_count
    FROM fitted
)

SELECT
    id, is_lift, mean_time,
    CASE WHEN period_count < $min_period_count THEN 0 ELSE score / sqrt(
        information * greatest((chi_square - score ** 2 / information) / (period_count - 2), min_dispersion, 0.01)
    ) END AS z,
    -- An upper bound on the two-sided normal tail, within 6% of it.
    least(ln(4 / sqrt(2 * pi()) / (abs(z) + sqrt(z * z + 8 / pi()))) - z * z / 2, 0) AS log_p
FROM moments
