-- The one row describes the baskets, and splits the items.
-- An item is common while pairing its whole-table bitmap with those of the items before it costs
-- less than reading the baskets that hold it. Later items are rare, unless they are in the bitmask.
WITH item_totals AS (
    SELECT item_id, sum(count) AS count, sum(count * size) AS lines FROM $item_sizes WHERE item_id > 0 GROUP BY item_id
),

totals AS (
    SELECT
        -- In a table of attributes, the number of items in a row is no size of a basket.
        count(*) > 1 AND NOT EXISTS (SELECT 1 FROM $items WHERE kind IN ('value', 'unknown')) AS has_sizes,
        (SELECT count(*) FROM $items) > $max_unsized_items AS has_many_items,
        min(size) AS min_size,
        sum(count * size) AS line_count,
        sum(count * size * (size - 1)) AS pair_count
    FROM $item_sizes
    WHERE item_id = 0
)

SELECT
    (
        SELECT greatest(max(item_id), $bitmask_size) FROM item_totals
        WHERE lines * $words_per_line >= item_id * CAST($n AS DOUBLE) / 63
    ) AS last_common_item,
    has_sizes AND has_many_items AS size_matters,
    coalesce(pair_count * $n / nullif(line_count ** 2, 0), 1) AS chance_lift,
    CASE WHEN has_sizes AND min_size > 0 AND NOT has_many_items
        THEN least(pair_count * $n / (line_count * line_count - (SELECT sum(count * count) FROM item_totals)), 1)
        ELSE 1
    END AS nonempty_lift
FROM totals
