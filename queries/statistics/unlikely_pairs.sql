-- One row is a pair of frequent items and a direction in which its p-value may be at most alpha, with
-- a lower bound on the log of that: the first term of the Poisson tail. Most pairs are dropped on an
-- interval around their expected count, which is quicker to compute than the count itself.
WITH bounded AS (
    SELECT
        item_a, item_b, pairs.count,
        a.is_regular AND b.is_regular AS is_regular,
        a.norm * b.norm AS max_expected,
        greatest((a.projection * b.projection - a.residual * b.residual) * $positive_margin, 1e-300) AS min_upper_mean,
        (a.projection * b.projection + a.residual * b.residual) / $margin AS max_lower_mean
    FROM $pairs
    JOIN $item_vectors AS a ON a.item_id = pairs.item_a
    JOIN $item_vectors AS b ON b.item_id = pairs.item_b
),

screened AS MATERIALIZED (
    SELECT item_a, item_b, count, is_regular, max_expected
    FROM bounded
    WHERE NOT is_regular
        OR CASE WHEN count > min_upper_mean
            THEN count * ln(min_upper_mean) - min_upper_mean - lgamma(count + 1) <= $log_alpha + 1e-6
            ELSE false
        END
        OR CASE WHEN $tests_negative_pairs AND count < max_lower_mean
            THEN count * ln(max_lower_mean) - max_lower_mean - lgamma(count + 1) <= $log_alpha + 1e-6
            ELSE false
        END
),

regular AS (
    SELECT
        item_a, item_b, screened.count,
        list_inner_product(a.vector, b.vector) AS expected,
        screened.count > expected AS is_positive,
        greatest(expected * CASE WHEN is_positive THEN $positive_margin ELSE 1 / $margin END, 1e-300) AS mean,
        screened.count * ln(mean) - mean - lgamma(screened.count + 1) - 1e-6 AS min_log_p
    FROM screened
    JOIN $item_vectors AS a ON a.item_id = item_a
    JOIN $item_vectors AS b ON b.item_id = item_b
    WHERE screened.is_regular
)

SELECT item_a, item_b, count, is_positive, min_log_p
FROM regular
WHERE min_log_p <= $log_alpha AND is_positive = (count > mean) AND (is_positive OR $tests_negative_pairs)
UNION ALL
SELECT item_a, item_b, count, is_positive, -1e300
FROM screened CROSS JOIN (VALUES (true), (false)) AS directions (is_positive)
WHERE NOT is_regular AND CASE WHEN is_positive THEN count > 0 ELSE $tests_negative_pairs AND count < max_expected END
