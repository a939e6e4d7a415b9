-- One row is an item, the baskets that hold it, and those in which
-- it is known to be present or absent.
WITH totals AS (
    SELECT item_id, CAST(sum(count) AS BIGINT) AS count FROM $item_sizes GROUP BY item_id
)

SELECT items.item_id, coalesce(own.count, 0) AS count, $n - coalesce(unknown.count, 0) AS known_count
FROM $items
LEFT JOIN totals AS own ON own.item_id = items.item_id
LEFT JOIN totals AS unknown ON unknown.item_id = items.unknown_id AND items.kind <> 'unknown'
