-- One row is a tested pair of frequent items in one direction. item_a has the larger id. The counts
-- are among the n baskets in which both items are known.
SELECT
    item_a, item_b, results.is_positive, results.count,
    CAST(CASE WHEN x_item = item_a THEN x_total ELSE y_total END AS BIGINT) AS count_a,
    CAST(CASE WHEN x_item = item_a THEN y_total ELSE x_total END AS BIGINT) AS count_b,
    CAST(n AS BIGINT) AS n,
    baseline_expected, adjusted_expected,
    results.count / nullif(adjusted_expected, 0) AS adjusted_lift,
    log_p AS adjusted_log_p,
    exp(log_q) AS q_value,
    log_q <= $log_alpha AS passes_controls,
    $control_names[limiting_control + 1] AS limiting_control
FROM $requests JOIN $results USING (hypothesis_id)
WHERE item_a IS NOT NULL
