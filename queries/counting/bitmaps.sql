-- One row is a block of a vertical bitmap: which baskets of a projection_item hold an item, 63 to
-- a word. `word` is repeated for each word of a block. Blocks that are all zero have no row.
-- Each basket also holds the item that is its projection_item, which for projection_item 0 is item 0.
WITH pieces AS (
    SELECT projection_item, item_id, word_index, bits FROM $bitmask_bits WHERE bits <> 0
    UNION ALL
    SELECT projection_item, unnest(list_append(remaining_items, projection_item)) AS item_id, word_index, CAST(1 AS BIGINT) << bit_number AS bits FROM $bit_positions
),

words AS (
    SELECT
        bitmap_index.bitmap_id,
        (word_index // $part_count // $width) * $part_count + word_index % $part_count AS block,
        (word_index // $part_count) % $width AS slot,
        bit_or(bits) AS bits
    FROM pieces JOIN $bitmap_index ON bitmap_index.bitmap_id = CAST(pieces.projection_item AS BIGINT) * $stride + item_id * 2
    GROUP BY bitmap_index.bitmap_id, word_index
)

SELECT bitmap_id, block, bit_or(CASE WHEN slot = word_number THEN bits ELSE 0 END) AS word
FROM words
GROUP BY bitmap_id, block
