-- One row is a basket: the bits of the items in
-- its item_bitmask, and the others' numbers.
SELECT
    CAST(coalesce(list_sum(list_transform(
        held, LAMBDA x: CASE WHEN x <= $bitmask_size THEN CAST(1 AS BIGINT) << (x - 1) ELSE 0 END
    )), 0) AS BIGINT) AS item_bitmask,
    list_filter(held, LAMBDA x: x > $bitmask_size) AS items,
    weight,
    $columns
FROM (SELECT list_filter(listed, LAMBDA x: x > 0) AS held, weight, $columns FROM $lists) AS numbered
