-- One row stands for all that are identical.
SELECT item_bitmask, list_sort(items) AS items, CAST(sum(weight) AS BIGINT) AS weight, $columns
FROM $baskets AS unmerged
GROUP BY item_bitmask, list_sort(items), $columns
