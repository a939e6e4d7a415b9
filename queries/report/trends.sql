-- One row: a trend, with its adjusted lift in each period. That is NULL where an item did not occur.
SELECT
    items, direction, early_lift, late_lift, late_start, period_unit, periods,
    list_transform(counts, lambda x, i: round(x / nullif(expected_counts[i], 0), 2)) AS lifts,
    greatest(list_max(lifts), 1) AS max_lift
FROM $trends
ORDER BY trend_id
