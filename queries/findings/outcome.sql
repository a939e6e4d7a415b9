-- The one row says how far a run got, for a summary that is empty. A cause is what explains most of
-- the rules that pass Fisher's test, or else most of the pairs that only a control rules out.
WITH pairs AS (
    SELECT * FROM $pairs WHERE is_positive
)

SELECT
    (SELECT coalesce(max(count), 0) FROM $item_counts JOIN $items USING (item_id) WHERE kind <> 'unknown') AS max_item_count,
    (SELECT coalesce(max(count), 0) FROM $pair_counts) AS max_pair_count,
    (SELECT count(*) FROM pairs WHERE passes_controls) AS significant_pair_count,
    (SELECT max(count) FROM pairs WHERE passes_controls) AS max_significant_count,
    (SELECT max(count / least(count_a, count_b)) FROM pairs WHERE passes_controls) AS max_significant_confidence,
    (SELECT count(*) FROM $rules WHERE is_significant AND kind <> 'bundle') AS significant_rule_count,
    (
        SELECT control FROM (
            SELECT explained_by AS control, 1 AS priority FROM $rules WHERE explained_by IS NOT NULL
            UNION ALL
            SELECT limiting_control, 2 FROM pairs WHERE NOT passes_controls AND limiting_control <> $baseline_name
        ) AS causes
        GROUP BY control, priority
        ORDER BY priority, count(*) DESC, control
        LIMIT 1
    ) AS cause
