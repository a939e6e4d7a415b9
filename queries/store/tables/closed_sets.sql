-- One row: a closed set, as the numbers of its literals.
SELECT
    $run_id::INTEGER AS run_id,
    literals::INTEGER[] AS literals,
    count::BIGINT AS count
FROM $closed_sets
