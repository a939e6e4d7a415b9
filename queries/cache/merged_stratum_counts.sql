-- One row is an item, a stratum, and the earlier and appended baskets of the stratum that hold the item.
SELECT item_id, basket_key, CAST(sum(count) AS BIGINT) AS count
FROM (
    SELECT id_map.new_id AS item_id, group_map.new_group AS basket_key, count
    FROM $outdated
    JOIN $id_map ON id_map.old_id = outdated.item_id
    JOIN $group_map ON group_map.old_group = outdated.basket_key
    WHERE id_map.new_id <= $last_item
    UNION ALL
    SELECT item_id, basket_key, count FROM $appended
) AS parts
GROUP BY item_id, basket_key
