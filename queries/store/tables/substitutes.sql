-- One row: an unordered pair of substitutes.
SELECT
    $run_id::INTEGER AS run_id,
    item_a::VARCHAR AS item_a,
    item_b::VARCHAR AS item_b,
    count::BIGINT AS count,
    count_a::BIGINT AS count_a,
    count_b::BIGINT AS count_b,
    expected::DOUBLE AS expected,
    expected_by_size::DOUBLE AS expected_by_size,
    p_value::DOUBLE AS p_value,
    log10_p::DOUBLE AS log10_p,
    p_adjusted::DOUBLE AS p_adjusted,
    companions::VARCHAR[] AS companions,
    adjusted_expected::DOUBLE AS adjusted_expected,
    adjusted_lift::DOUBLE AS adjusted_lift,
    q_value::DOUBLE AS q_value,
    similarity::DOUBLE AS similarity
FROM $substitutes
