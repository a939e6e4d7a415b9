-- The columns of substitutes.sql, for a run that has no substitutes.
SELECT
    '' AS item_a, '' AS item_b, 0 AS count, 0 AS count_a, 0 AS count_b, 0e0 AS expected, 0e0 AS expected_by_size,
    0e0 AS p_value, 0e0 AS log10_p, 0e0 AS p_adjusted, [''] AS companions,
    0e0 AS adjusted_expected, 0e0 AS adjusted_lift, 0e0 AS q_value, 0e0 AS similarity,
    0 AS item_id_a, 0 AS item_id_b, 0e0 AS adjusted_log_p
LIMIT 0
