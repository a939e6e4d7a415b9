-- The columns of trends.sql, for a run that has nothing to test.
SELECT
    0 AS trend_id, [''] AS items, '' AS direction, 0 AS count, 0e0 AS early_lift, 0e0 AS late_lift, NULL AS late_start,
    0e0 AS p_value, 0e0 AS q_value, '' AS period_unit, NULL AS periods, [0] AS counts, [0e0] AS expected_counts
LIMIT 0
