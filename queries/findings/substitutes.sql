-- One row is a pair of substitutes, whose $pairs row has the 2×2 table of a ⇒ ¬b. Its companions are the
-- five items that go most with both: at least a quarter above the expected count, by three standard deviations.
WITH pairs AS (
    SELECT * FROM $pairs
),

goes_with AS (
    SELECT profiles.item_id, items.item, count / expected AS lift
    FROM $profiles JOIN $items ON items.item_id = profiles.other_id
    WHERE count >= greatest(1.25 * expected, expected + 3 * sqrt(expected), 3)
),

shared AS (
    SELECT item_a, item_b, list(a.item ORDER BY least(a.lift, b.lift) DESC, a.item)[1:5] AS companions
    FROM pairs
    JOIN goes_with AS a ON a.item_id = item_a
    JOIN goes_with AS b ON b.item_id = item_b AND b.item = a.item
    GROUP BY item_a, item_b
)

SELECT
    least(a.item, b.item) AS item_a,
    greatest(a.item, b.item) AS item_b,
    pair_count AS count,
    CASE WHEN a.item < b.item THEN pairs.count_a ELSE pairs.count_b END AS count_a,
    CASE WHEN a.item < b.item THEN pairs.count_b ELSE pairs.count_a END AS count_b,
    pairs.count_a / n * pairs.count_b AS expected,
    baseline_expected AS expected_by_size,
    exp(log_p) AS p_value,
    log_p / ln(10) AS log10_p,
    least(exp(greatest(log_p, adjusted_log_p)) * $pair_count, 1) AS p_adjusted,
    coalesce(list_sort(shared.companions), []) AS companions,
    adjusted_expected, adjusted_lift, q_value, similarity,
    -- For the summary.
    pairs.item_a AS item_id_a, pairs.item_b AS item_id_b, adjusted_log_p
FROM pairs
JOIN $items AS a ON a.item_id = pairs.item_a
JOIN $items AS b ON b.item_id = pairs.item_b
LEFT JOIN shared ON shared.item_a = pairs.item_a AND shared.item_b = pairs.item_b
