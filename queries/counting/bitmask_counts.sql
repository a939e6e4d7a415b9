-- One row is a key, an item of the item_bitmask, and the baskets that have both.
SELECT * FROM (
    SELECT
        CAST(basket_key AS INTEGER) AS basket_key,
        CAST(item_id AS INTEGER) AS item_id,
        $item_lane AS count
    FROM (
        SELECT basket_key, words, unnest(generate_series(1, $bitmask_size)) AS item_id
        FROM (SELECT basket_key, [*COLUMNS('word_')] AS words FROM $bitmask_sums) AS listed
    ) AS sums
) AS counts
WHERE count > 0
