-- One row is a frequent item, and the number of times that it meets another.
SELECT item_id, CAST(sum(count) AS BIGINT) AS observed
FROM (
    SELECT item_a AS item_id, sum(count) AS count FROM $pair_counts GROUP BY item_a
    UNION ALL
    SELECT item_b, sum(count) FROM $pair_counts GROUP BY item_b
    UNION ALL
    SELECT item_id, 0 FROM $frequent_items
) AS totals
GROUP BY item_id
