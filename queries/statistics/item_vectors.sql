-- One row is a frequent item, and a vector over the size bands whose inner product with another
-- item's is their expected count. That holds for a regular item; one that is sometimes unknown, or is
-- in most baskets where size is no control, is tested on other counts.
WITH vectors AS (
    SELECT
        item_id,
        list(coalesce(factor, 1) * coalesce(counts.count, 0) * sqrt(pair_weight) ORDER BY stratum) AS vector,
        list(cells.line_count * sqrt(pair_weight) ORDER BY stratum) AS mean_vector
    FROM (SELECT item_id, stratum, pair_weight, line_count FROM $frequent_items CROSS JOIN $strata) AS cells
    LEFT JOIN $item_counts AS counts USING (item_id, stratum)
    LEFT JOIN $factors USING (item_id)
    GROUP BY item_id
)

SELECT
    frequent_items.*,
    vector,
    NOT $is_size_controlled AND 2 * count > known_count AS is_majority,
    known_count = $n AND NOT is_majority AS is_regular,
    -- The product of two items' norms is at least their expected count.
    CASE
        WHEN is_regular THEN sqrt(list_inner_product(vector, vector))
        WHEN is_majority THEN $n
        ELSE count / sqrt(greatest(2 * known_count - $n, 1))
    END AS norm,
    -- The vector's length along that of all items together, and across it.
    list_inner_product(vector, mean_vector) / greatest(sqrt(list_inner_product(mean_vector, mean_vector)), 1e-300) AS projection,
    sqrt(greatest(list_inner_product(vector, vector) - projection ** 2, 0)) AS residual
FROM $frequent_items JOIN vectors USING (item_id)
