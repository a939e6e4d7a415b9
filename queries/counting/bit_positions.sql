-- One row is a narrowed basket, and the bit that stands for it: `word_index` names the word.
-- Baskets that hold the same rarer items are numbered together, so that most blocks are empty.
WITH ranked AS (
    SELECT
        projection_item,
        item_bitmask,
        remaining_items,
        part,
        (item_bitmask >> least(greatest($last_item - 62, 0), 63)) + CASE WHEN $last_item > $bitmask_size THEN CAST(coalesce(list_sum(
            list_transform(remaining_items, LAMBDA x: CAST(1 AS BIGINT) << greatest(x - $last_item + 61, 0))
        ), 0) AS BIGINT) ELSE 0 END AS sort_key
    FROM $weight_bit_slices
),

numbered AS (
    SELECT projection_item, item_bitmask, remaining_items, part, CAST(row_number() OVER (PARTITION BY projection_item, part ORDER BY sort_key) - 1 AS INTEGER) AS position
    FROM ranked
)

SELECT projection_item, item_bitmask, remaining_items, CAST(position // 63 AS BIGINT) * $part_count + part AS word_index, position % 63 AS bit_number
FROM numbered
