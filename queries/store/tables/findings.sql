-- One row: a line of the summary.
SELECT
    $run_id::INTEGER AS run_id,
    position::INTEGER AS position,
    section::VARCHAR AS section,
    finding::VARCHAR AS finding,
    origin::VARCHAR AS origin,
    rule_id::INTEGER AS rule_id,
    items::VARCHAR[] AS items,
    count::BIGINT AS count,
    confidence::DOUBLE AS confidence,
    lift::DOUBLE AS lift,
    p_adjusted::DOUBLE AS p_adjusted,
    adjusted_lift::DOUBLE AS adjusted_lift,
    q_value::DOUBLE AS q_value,
    expected::DOUBLE AS expected,
    coverage::DOUBLE AS coverage
FROM $findings
