-- One row is a basket of one batch: the bits of the items in its item_bitmask,
-- and the set of the others' numbers.
SELECT item_bitmask, coalesce($items, CAST([] AS INTEGER[])) AS items, CAST(1 AS SMALLINT) AS weight, $columns
FROM (
    SELECT bit_or(item_ids.bit) AS item_bitmask, list(item_id) FILTER (WHERE item_id > $bitmask_size) AS listed, $extras
    FROM $lines AS raw_lines
    JOIN $item_ids ON item_ids.raw_value = raw_lines.raw_value
    WHERE basket IS NOT NULL AND $bought AND $in_batch
    GROUP BY basket
) AS grouped
