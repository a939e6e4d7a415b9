-- One row is a background line of the summary: what holds for most baskets, or an item that follows a control.
WITH universal AS (
    SELECT
        row_number() OVER (ORDER BY count DESC, item) AS rank,
        label || CASE WHEN count = $n THEN ' is in every basket' ELSE ' is in nearly every basket' END AS finding,
        'items' AS origin, [item] AS items, count, count / $n AS confidence
    FROM $items JOIN $item_counts USING (item_id)
    WHERE count >= $universal_count AND kind <> 'unknown'
),

unconditional AS (
    SELECT
        $n + row_number() OVER (ORDER BY rules.count DESC, rule_id) AS rank,
        'most baskets: ' || rule[3:] AS finding,
        'rules' AS origin, rule_id, list(item ORDER BY item) AS items, rules.count, confidence
    FROM (
        SELECT rule_id, rule, count, confidence, unnest(conclusion) // 2 AS item_id
        FROM $rules
        WHERE len(generator) = 0 AND 2 * count > $n AND (count < $universal_count OR len(consequent_absent) > 0)
    ) AS rules
    JOIN $items USING (item_id)
    GROUP BY rule_id, rule, rules.count, confidence
),

common AS (
    SELECT * FROM (SELECT * FROM universal UNION ALL BY NAME SELECT * FROM unconditional) AS lines
    ORDER BY rank
    LIMIT $max_common_lines
),

marked AS (
    SELECT
        CAST(1e15 AS BIGINT) + row_number() OVER (ORDER BY count DESC, item) AS rank,
        label || ' goes with ' || CASE WHEN follows_missing_value THEN 'a missing ' ELSE '' END || control AS finding,
        'items' AS origin, [item] AS items, count
    FROM $markers JOIN $items USING (item_id)
    WHERE count < $universal_count
    ORDER BY rank
    LIMIT $max_marker_lines
)

SELECT * FROM common UNION ALL BY NAME SELECT * FROM marked
