-- One row is an item and one of its $partner_count strongest partners. Strength is the count in excess of
-- the expected one, over the geometric mean of the two items' smoothed counts.
WITH scored AS MATERIALIZED (
    SELECT
        item_a, item_b, pairs.count,
        (pairs.count - a.size_factor * b.size_factor) / sqrt((a.count + $smoothing) * (b.count + $smoothing)) AS strength
    FROM $pairs
    JOIN $size_factors AS a ON a.item_id = item_a
    JOIN $size_factors AS b ON b.item_id = item_b
    WHERE pairs.count >= $min_pair_count AND ($keep_all OR pairs.count > a.size_factor * b.size_factor)
),

directed AS NOT MATERIALIZED (
    SELECT item_a AS item_id, item_b AS other_id, count, strength FROM scored
    UNION ALL
    SELECT item_b, item_a, count, strength FROM scored
),

-- A heap finds these far sooner than a sort of all partners would.
thresholds AS (
    SELECT item_id, max(strength, $partner_count)[-1] AS min_strength FROM directed GROUP BY item_id
)

SELECT item_id, other_id, count, strength
FROM directed JOIN thresholds USING (item_id)
WHERE strength >= min_strength
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY strength DESC, other_id) <= $partner_count
