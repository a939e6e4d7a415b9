-- One row is a row of control_totals.sql with its level, which is unique across the controls. A date's
-- level is the shortest period that averages enough baskets. A missing value's is its control's number.
WITH totals AS (
    SELECT
        *,
        [
            date_trunc('week', basket_date), date_trunc('month', basket_date),
            date_trunc('quarter', basket_date), date_trunc('year', basket_date)
        ] AS periods
    FROM $totals
),

units AS (
    SELECT unit, sum(count) / count(DISTINCT periods[unit]) AS mean_count
    FROM totals CROSS JOIN (VALUES (1), (2), (3)) AS units (unit)
    WHERE basket_date IS NOT NULL
    GROUP BY unit
)

SELECT
    totals.* EXCLUDE (periods),
    CAST(CASE
        WHEN basket_date IS NULL AND basket_value IS NULL THEN control
        ELSE $control_count + dense_rank() OVER (ORDER BY control, periods[unit], basket_value)
    END AS INTEGER) AS level
FROM totals
CROSS JOIN (SELECT coalesce(min(unit), 4) AS unit FROM units WHERE mean_count >= $min_period_baskets) AS chosen
