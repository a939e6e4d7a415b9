-- One row is an item of a negative pair, another frequent item, and their observed and expected counts.
WITH paired AS (
    SELECT DISTINCT unnest([item_a, item_b]) AS item_id FROM $pairs
)

SELECT
    own.item_id,
    other.item_id AS other_id,
    coalesce(pair_counts.count, 0) AS count,
    list_inner_product(own.vector, other.vector) AS expected,
    CASE WHEN own.item_id = other.item_id THEN 0 ELSE
        sqrt(other.count) * ln((coalesce(pair_counts.count, 0) + 1) / (expected + 1))
    END AS affinity
FROM paired
JOIN $item_vectors AS own ON own.item_id = paired.item_id
CROSS JOIN $item_vectors AS other
LEFT JOIN $pair_counts
    ON pair_counts.item_a = greatest(own.item_id, other.item_id) AND pair_counts.item_b = least(own.item_id, other.item_id)
