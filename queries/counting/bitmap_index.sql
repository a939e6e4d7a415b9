-- One row is a bitmap that the plan needs: a literal within a projection_item. A negation needs
-- its item, its column's unknown marker, and the projection_item's own item, which is in all its baskets.
WITH requested AS (
    SELECT DISTINCT bitmap_id // $stride AS projection_item, bitmap_id % $stride AS literal
    FROM $plan
    WHERE (bitmap_id >= $stride) = $is_projected
),

-- Negations cost little now, and a later set that needs one would have the baskets read again.
required AS (
    SELECT projection_item, literal FROM requested
    UNION
    SELECT requested.projection_item, negation.literal
    FROM requested JOIN $negations AS negation ON negation.literal = requested.literal + 1
    WHERE requested.literal % 2 = 0
),

needed AS (
    SELECT
        required.projection_item,
        unnest([
            CASE WHEN required.literal % 2 = 1 THEN required.projection_item * 2 END,
            required.literal,
            items.item_id * 2,
            CASE WHEN required.literal % 2 = 1 THEN items.unknown_id * 2 END
        ]) AS literal
    FROM required JOIN $items ON items.item_id = required.literal // 2
)

SELECT DISTINCT
    CAST(needed.projection_item * $stride + needed.literal AS BIGINT) AS bitmap_id,
    CAST(needed.projection_item AS INTEGER) AS projection_item,
    CAST(needed.literal AS INTEGER) AS literal,
    CAST(needed.projection_item * $stride + items.unknown_id * 2 AS BIGINT) AS unknown_bitmap_id,
    CAST(needed.projection_item * $stride + needed.projection_item * 2 AS BIGINT) AS projection_bitmap_id
FROM needed LEFT JOIN $items ON items.item_id = needed.literal // 2
WHERE needed.literal IS NOT NULL
