-- One row is a pair of frequent items and a direction in which it could be significant: Benjamini–Hochberg
-- rejects it if it is given lower bounds on the p-values, rounded down. The values of one column, and
-- complements, are no pair.
WITH pairs AS MATERIALIZED (
    SELECT *, floor(4 * greatest(min_log_p, -100)) / 4 AS rounded_log_p FROM $unlikely_pairs
),

ranks AS (
    SELECT is_positive, rounded_log_p, sum(count(*)) OVER (PARTITION BY is_positive ORDER BY rounded_log_p) AS rank
    FROM pairs
    GROUP BY is_positive, rounded_log_p
),

thresholds AS (
    SELECT is_positive, max(rounded_log_p) AS max_log_p
    FROM ranks
    WHERE rounded_log_p <= $log_alpha + ln(rank / $pair_count)
    GROUP BY is_positive
)

SELECT
    [item_a * 2] AS x, [item_b * 2] AS y, is_positive, 2 AS length, pairs.count,
    [item_a, item_b] AS known_items, item_a, item_b
FROM pairs
JOIN thresholds USING (is_positive)
JOIN $frequent_items AS a ON a.item_id = item_a
JOIN $frequent_items AS b ON b.item_id = item_b
WHERE rounded_log_p <= max_log_p
    AND (a.attribute = b.attribute) IS NOT TRUE
    AND NOT EXISTS (
        SELECT 1 FROM $complements
        WHERE greatest(complements.item_id, other_id) = item_a AND least(complements.item_id, other_id) = item_b
    )
