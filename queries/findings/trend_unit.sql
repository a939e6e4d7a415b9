-- The one row, if any, is the shortest unit that cuts the dates into few enough periods of enough baskets.
WITH periods AS (
    SELECT
        count,
        unnest(['week', 'month', 'quarter', 'year']) AS unit,
        unnest([
            date_trunc('week', basket_date), date_trunc('month', basket_date),
            date_trunc('quarter', basket_date), date_trunc('year', basket_date)
        ]) AS period
    FROM $levels
    WHERE basket_date IS NOT NULL
)

SELECT unit, count(DISTINCT period) AS period_count
FROM periods
GROUP BY unit
HAVING period_count >= $min_period_count
    AND (period_count <= $max_period_count OR unit = 'year')
    AND sum(count) >= $min_period_baskets * period_count
ORDER BY period_count DESC, unit
LIMIT 1
