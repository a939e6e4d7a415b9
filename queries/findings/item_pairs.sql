-- One row is an item and a partner, ranked: complements, then other partners, then substitutes.
SELECT
    a.item,
    a.label,
    b.item AS other_item,
    b.label AS other_label,
    partner_tests.count,
    partner_tests.count / a_factor.count AS confidence,
    confidence * $n / b_factor.count AS lift,
    adjusted_lift,
    q_value,
    CASE WHEN log_p + log_tests <= $log_alpha THEN failed_control END AS explained_by,
    relation,
    row_number() OVER (
        PARTITION BY a.item_id
        ORDER BY CASE relation WHEN 'complement' THEN 0 WHEN 'substitute' THEN 2 ELSE 1 END, strength DESC, b.item
    ) AS rank,
    b_factor.size_factor AS other_size_factor
FROM $partner_tests
LEFT JOIN (SELECT item_id, other_id, log_p, log_tests FROM $fisher_tests) AS fisher USING (item_id, other_id)
JOIN $items AS a ON a.item_id = partner_tests.item_id
JOIN $items AS b ON b.item_id = partner_tests.other_id
JOIN $size_factors AS a_factor ON a_factor.item_id = a.item_id
JOIN $size_factors AS b_factor ON b_factor.item_id = b.item_id
