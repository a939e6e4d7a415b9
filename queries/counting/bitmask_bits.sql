-- One row is an item of the item_bitmask, and its bits for a run of `$lane_width` baskets of a word.
-- As in bitmask_sums.sql, `$lanes` keeps items so far apart that one word collects several at once.
SELECT projection_item, item_id, word_index, $item_lane << first_bit AS bits
FROM (
    SELECT runs.projection_item, unnest(partners.bitmask_items) AS item_id, word_index, first_bit, words
    FROM (
        SELECT projection_item, word_index, first_bit, list_words(bit_or(((item_bitmask >> word_number) & $lanes) * bit)) AS words
        FROM (
            SELECT projection_item, item_bitmask, word_index, bit_number - bit_number % $lane_width AS first_bit, CAST(1 AS BIGINT) << (bit_number % $lane_width) AS bit
            FROM $bit_positions
        ) AS split_positions
        GROUP BY projection_item, word_index, first_bit
    ) AS runs
    JOIN $partners ON partners.projection_item = runs.projection_item
) AS items_of_runs
