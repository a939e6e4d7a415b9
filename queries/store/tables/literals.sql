-- One row: a frequent item or absence, numbered for this run.
SELECT
    $run_id::INTEGER AS run_id,
    literal::INTEGER AS literal,
    item_id::INTEGER AS item_id,
    absent::BOOLEAN AS absent,
    count::BIGINT AS count
FROM $literals
