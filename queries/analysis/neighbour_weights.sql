-- One row is an item, a partner, and how much the partner's presence adds to the item's probability.
-- Multiplicative updates solve each item's least squares problem with no negative weight.
WITH RECURSIVE rounds AS (
    SELECT
        item_id,
        0 AS round_number,
        list_transform(targets, LAMBDA target, i: target / other_counts[i] / CASE WHEN i = 1 THEN 1 ELSE len(targets) - 1 END) AS weights
    FROM $systems
    UNION ALL
    SELECT
        item_id,
        round_number + 1,
        list_transform(gram, LAMBDA gram_row, i: weights[i] * targets[i] / list_inner_product(gram_row, weights))
    FROM rounds JOIN $systems USING (item_id)
    WHERE round_number < $round_count
),

fitted AS (
    SELECT
        item_id, unnest(other_ids) AS other_id, unnest(other_counts) AS other_count,
        unnest(are_complements) AS is_complement, unnest(targets) AS count, unnest(weights) AS weight
    FROM rounds JOIN $systems USING (item_id)
    WHERE round_number = $round_count
)

SELECT item_id, other_id, other_count, is_complement, count / other_count AS confidence, CAST(weight * $score_scale AS BIGINT) AS weight
FROM fitted
WHERE other_id > 0 AND fitted.weight >= $min_weight
