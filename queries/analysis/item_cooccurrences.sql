-- One row is the item $item_id and another that is in its baskets. $counts is over those baskets.
SELECT $item_id AS item_a, item_id AS item_b, CAST(count AS BIGINT) AS count
FROM $counts
WHERE item_id NOT IN (0, $item_id)
