-- One row is one of the items, and the share of the baskets that hold it. Item 0 stands for every basket.
SELECT DISTINCT item_ids.item_id, coalesce(item_counts.count / $n, 1) AS share
FROM $item_ids LEFT JOIN $item_counts ON item_counts.item_id = item_ids.item_id
