-- One row gives a raw value its item's number, and its bit if it is
-- in the item_bitmask. The number 0 keeps the basket and drops the item: it goes to ignored items, and to
-- blanks in a list.
SELECT
    cleaned.raw_value,
    coalesce(min(items.item_id), 0) AS item_id,
    CASE WHEN min(items.item_id) <= $bitmask_size THEN CAST(1 AS BIGINT) << (min(items.item_id) - 1) ELSE 0 END AS bit,
    CAST(sum(cleaned.bought_lines) AS BIGINT) AS lines
FROM $cleaned_values AS cleaned
LEFT JOIN $items ON items.item = cleaned.item
WHERE cleaned.item IS NOT NULL OR $keep_blanks
GROUP BY cleaned.raw_value
