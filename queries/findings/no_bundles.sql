-- The columns of bundles.sql, for a run in which no items sell together.
SELECT
    0 AS bundle_id, [''] AS items, 0 AS count, 0e0 AS adjusted_lift, 0e0 AS q_value, [0] AS missed_counts,
    0 AS customer_count, 0e0 AS revenue, 0e0 AS missed_revenue
LIMIT 0
