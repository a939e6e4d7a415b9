-- One row: a pair or bundle that strengthens or fades.
SELECT
    $run_id::INTEGER AS run_id,
    trend_id::INTEGER AS trend_id,
    items::VARCHAR[] AS items,
    direction::VARCHAR AS direction,
    count::BIGINT AS count,
    early_lift::DOUBLE AS early_lift,
    late_lift::DOUBLE AS late_lift,
    late_start::DATE AS late_start,
    p_value::DOUBLE AS p_value,
    q_value::DOUBLE AS q_value,
    period_unit::VARCHAR AS period_unit,
    periods::DATE[] AS periods,
    counts::BIGINT[] AS counts,
    expected_counts::DOUBLE[] AS expected_counts
FROM $trends
