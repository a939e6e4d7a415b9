-- One row is an item, a basket size, and the earlier and appended baskets of that size that hold the item.
SELECT item_id, size, CAST(sum(count) AS BIGINT) AS count
FROM (
    SELECT id_map.new_id AS item_id, size, count FROM $outdated JOIN $id_map ON id_map.old_id = outdated.item_id
    UNION ALL
    SELECT item_id, size, count FROM $appended
) AS parts
GROUP BY item_id, size
