-- One row is a bundle that holds the item.
SELECT bundle_id, bundle, items, labels, count, adjusted_lift, customer_count, revenue, missed_count, missed_revenue
FROM $bundles
WHERE list_contains(items, $item)
ORDER BY revenue DESC NULLS LAST, bundle_id
