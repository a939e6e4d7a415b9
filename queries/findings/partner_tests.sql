-- One row is an item and a partner, with the pair's test. A pair of frequent items that has no test is too
-- near its expected count by size to need one. `failed_control` is the control under which it is not significant.
WITH substitute_partners AS (
    SELECT
        unnest([item_id_a, item_id_b]) AS item_id, unnest([item_id_b, item_id_a]) AS other_id,
        count, adjusted_lift, q_value, adjusted_log_p
    FROM $substitutes
)

SELECT
    partners.item_id, partners.other_id, partners.count, strength,
    coalesce(tests.adjusted_lift, partners.count / nullif(list_inner_product(a.vector, b.vector), 0)) AS adjusted_lift,
    q_value,
    CASE WHEN passes_controls THEN 'complement' END AS relation,
    CASE
        WHEN NOT passes_controls THEN limiting_control
        WHEN passes_controls IS NULL AND list_inner_product(a.vector, b.vector) - a.count / $n * b.count
            >= $min_explained_share * (partners.count - a.count / $n * b.count) THEN $baseline_control
    END AS failed_control
FROM $partners
LEFT JOIN (SELECT * FROM $tested_pairs WHERE is_positive) AS tests
    ON item_a = greatest(partners.item_id, partners.other_id) AND item_b = least(partners.item_id, partners.other_id)
LEFT JOIN (SELECT * FROM $item_vectors WHERE is_regular) AS a ON a.item_id = partners.item_id
LEFT JOIN (SELECT * FROM $item_vectors WHERE is_regular) AS b ON b.item_id = partners.other_id
ANTI JOIN substitute_partners AS excluded ON excluded.item_id = partners.item_id AND excluded.other_id = partners.other_id
UNION ALL
SELECT item_id, other_id, count, -round(adjusted_log_p, 6), adjusted_lift, q_value, 'substitute', NULL
FROM substitute_partners
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY round(adjusted_log_p, 6), other_id) <= $substitute_count
