-- One row is an item, a size band, and the baskets of the band that hold the item. Item 0 stands for
-- every basket. Control 0 is basket size, and its strata are the bands.
SELECT
    item_id,
    0 AS control,
    $band AS stratum,
    CAST(sum(count) AS BIGINT) AS count,
    CAST(sum(count * size) AS BIGINT) AS line_count,
    CAST(sum(count * size * (size - 1)) AS BIGINT) AS pair_count
FROM $item_sizes
WHERE item_id <= $last_item
GROUP BY ALL
