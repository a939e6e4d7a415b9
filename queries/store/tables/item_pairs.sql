-- One row: an item and one of its strongest partners.
SELECT
    $run_id::INTEGER AS run_id,
    item::VARCHAR AS item,
    label::VARCHAR AS label,
    other_item::VARCHAR AS other_item,
    other_label::VARCHAR AS other_label,
    count::BIGINT AS count,
    confidence::DOUBLE AS confidence,
    lift::DOUBLE AS lift,
    adjusted_lift::DOUBLE AS adjusted_lift,
    q_value::DOUBLE AS q_value,
    explained_by::VARCHAR AS explained_by,
    relation::VARCHAR AS relation,
    rank::INTEGER AS rank,
    other_size_factor::DOUBLE AS other_size_factor
FROM $item_pairs
