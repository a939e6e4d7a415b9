-- One row is a negative pair whose items keep similar company, or that also passes within customers.
SELECT pairs.*
FROM $pairs LEFT JOIN $customer_tests USING (item_a, item_b)
WHERE $is_similar OR customer_tests.log_p <= $max_log_p
