-- One row is a negative pair with the cosine of its items' profiles over the other frequent items.
-- An item's affinity to itself is 0, so only the norms need the partner's term taken out.
WITH vectors AS (
    SELECT item_id, list(affinity ORDER BY other_id) AS vector FROM $profiles GROUP BY item_id
),

norms AS (
    SELECT *, list_inner_product(vector, vector) AS squared_norm FROM vectors
)

SELECT
    pairs.*,
    CASE WHEN least(a.squared_norm - ab.affinity ** 2, b.squared_norm - ba.affinity ** 2) > 1e-6 THEN
        list_inner_product(a.vector, b.vector) / sqrt((a.squared_norm - ab.affinity ** 2) * (b.squared_norm - ba.affinity ** 2))
    END AS similarity
FROM $pairs
JOIN norms AS a ON a.item_id = item_a
JOIN norms AS b ON b.item_id = item_b
JOIN $profiles AS ab ON ab.item_id = item_a AND ab.other_id = item_b
JOIN $profiles AS ba ON ba.item_id = item_b AND ba.other_id = item_a
