-- One row: a set of items that sell together.
SELECT
    $run_id::INTEGER AS run_id,
    bundle_id::INTEGER AS bundle_id,
    items::VARCHAR[] AS items,
    count::BIGINT AS count,
    adjusted_lift::DOUBLE AS adjusted_lift,
    q_value::DOUBLE AS q_value,
    customer_count::BIGINT AS customer_count,
    revenue::DOUBLE AS revenue,
    missed_counts::BIGINT[] AS missed_counts,
    missed_revenue::DOUBLE AS missed_revenue
FROM $bundles
