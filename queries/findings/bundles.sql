-- One row is a bundle as it is stored, before its revenue is known.
WITH named AS (
    SELECT id, list(item ORDER BY item) AS items, list(counted.count - bundle_sets.count ORDER BY item) AS missed_counts
    FROM $members
    JOIN $bundle_sets USING (id)
    JOIN $items USING (item_id)
    JOIN $counted ON counted.literals = members.literals
    GROUP BY id
)

SELECT
    row_number() OVER (ORDER BY id) AS bundle_id,
    items, count, adjusted_lift, q_value, missed_counts,
    CASE WHEN $has_customers THEN coalesce(customer_count, 0) END AS customer_count,
    CAST(NULL AS DOUBLE) AS revenue,
    CAST(NULL AS DOUBLE) AS missed_revenue
FROM $bundle_sets AS sets JOIN named USING (id) LEFT JOIN $customer_counts USING (id)
