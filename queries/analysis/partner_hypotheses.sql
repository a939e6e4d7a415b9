-- One row is a pair, as a hypothesis that its items meet too often. The NULL columns are a rule's.
SELECT
    [item_a * 2] AS x, [item_b * 2] AS y, true AS is_positive, 2 AS length, count, [item_a, item_b] AS known_items,
    item_a, item_b, false AS counts_absence,
    CAST(NULL AS INTEGER) AS id, CAST(NULL AS BOOLEAN) AS is_whole_rule,
    CAST(NULL AS BIGINT) AS x_count, CAST(NULL AS BIGINT) AS y_count
FROM (SELECT greatest(item_id, other_id) AS item_a, least(item_id, other_id) AS item_b, count FROM $partners) AS pairs
