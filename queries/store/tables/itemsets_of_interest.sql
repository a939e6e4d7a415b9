-- One row: a member of PL or NL.
SELECT
    $run_id::INTEGER AS run_id,
    items::VARCHAR[] AS items,
    count::BIGINT AS count,
    frequent::BOOLEAN AS frequent
FROM $itemsets_of_interest
