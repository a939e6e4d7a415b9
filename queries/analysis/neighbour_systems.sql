-- One row is an item and the normal equations that regress it on its partners: `gram · weights = targets`.
-- Feature 0 is the intercept. Two partners whose count was not stored get their expected count.
WITH pairs AS (
    SELECT
        a.item_id, b.item_id AS other_id, pairs.count, b.count AS other_count, other_size_factor AS size_factor,
        relation IS NOT NULL AS is_complement
    FROM $item_pairs AS pairs
    JOIN $run_items AS a ON a.item = pairs.item
    JOIN $run_items AS b ON b.item = pairs.other_item
    WHERE relation IS DISTINCT FROM 'substitute'
),

known_counts AS (
    SELECT item_id, other_id, count FROM pairs UNION SELECT other_id, item_id, count FROM pairs
),

features AS (
    SELECT * FROM pairs
    UNION ALL
    SELECT item_id, 0, count, $n, NULL, false FROM $run_items WHERE item_id IN (SELECT item_id FROM pairs)
),

gram_rows AS (
    SELECT
        a.item_id, a.other_id, a.count, a.other_count, a.is_complement,
        list(CAST(CASE
            WHEN a.other_id = 0 OR b.other_id = 0 THEN least(a.other_count, b.other_count)
            WHEN a.other_id = b.other_id THEN a.other_count + $ridge
            ELSE coalesce(known_counts.count, least(a.size_factor * b.size_factor, a.other_count, b.other_count))
        END AS DOUBLE) ORDER BY b.other_id) AS gram_row
    FROM features AS a
    JOIN features AS b ON b.item_id = a.item_id
    LEFT JOIN known_counts ON known_counts.item_id = a.other_id AND known_counts.other_id = b.other_id
    GROUP BY ALL
)

SELECT
    item_id,
    list(other_id ORDER BY other_id) AS other_ids,
    list(other_count ORDER BY other_id) AS other_counts,
    list(is_complement ORDER BY other_id) AS are_complements,
    list(count ORDER BY other_id) AS targets,
    list(gram_row ORDER BY other_id) AS gram
FROM gram_rows
GROUP BY item_id
