-- One row is a bundle as a test of a basket: its rarest item, its bits of item_bitmask, and its other items.
SELECT
    id,
    CAST(max(item_id) AS INTEGER) AS item_id,
    CAST(sum(CASE WHEN item_id <= $bitmask_size THEN CAST(1 AS BIGINT) << (item_id - 1) ELSE 0 END) AS BIGINT) AS required_bits,
    CAST(list_filter(list(item_id), LAMBDA x: x > $bitmask_size) AS INTEGER[]) AS required_items
FROM (SELECT id, unnest(literals) // 2 AS item_id FROM $sets) AS members
GROUP BY id
