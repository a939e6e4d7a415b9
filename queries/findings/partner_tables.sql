-- One row is a pair that fails under a control, as a rule for Fisher's test. A tail is at least its first
-- term, so a pair whose first term is above alpha for one of $item_count² tests is left out.
SELECT
    partner_tests.item_id, other_id, 'pair' AS kind, [[0]] AS generators, [0] AS consequent,
    partner_tests.count, a.count AS antecedent_count, b.count AS consequent_count, $n AS n
FROM $partner_tests
JOIN $item_counts AS a ON a.item_id = partner_tests.item_id
JOIN $item_counts AS b ON b.item_id = other_id
WHERE failed_control IS NOT NULL
    AND lgamma(a.count + 1) + lgamma($n - a.count + 1) + lgamma(b.count + 1) + lgamma($n - b.count + 1)
        - lgamma($n + 1) - lgamma(partner_tests.count + 1) - lgamma(a.count - partner_tests.count + 1)
        - lgamma(b.count - partner_tests.count + 1) - lgamma($n - a.count - b.count + partner_tests.count + 1)
        <= $log_alpha - 2 * ln(greatest($item_count, 1))
