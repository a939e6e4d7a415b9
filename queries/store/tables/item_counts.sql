-- One row: an item's baskets, and those in which it is known.
SELECT
    $run_id::INTEGER AS run_id,
    item_id::INTEGER AS item_id,
    count::BIGINT AS count,
    known_count::BIGINT AS known_count
FROM $item_counts
