-- One row is something that could be a finding, with its rank.
WITH numbered AS (
    SELECT
        *,
        row_number() OVER () AS id,
        len(antecedent) + len(consequent) AS length
    FROM (SELECT * FROM $rules UNION ALL BY NAME SELECT * FROM $pairs) AS candidates
),

-- In a bundle, each item comes with all the others much of the time. Two complements count as one item.
shapes AS (
    SELECT
        members.id,
        list_sort(list(least(item_counts.item_id, complements.other_id))) AS item_ids,
        max(members.count / item_counts.count) AS max_overlap,
        bool_and(literal % 2 = 0 AND members.count >= share * item_counts.count)
            AND max(item_counts.count) * 2 <= $n AS is_tight,
        bool_or(item_counts.item_id IN (SELECT item_id FROM $markers)) AS has_marker
    FROM (
        SELECT id, count, greatest(0.7 - length / 12, 0.3) AS share, unnest(antecedent || consequent) AS literal
        FROM numbered
    ) AS members
    JOIN $item_counts ON item_counts.item_id = members.literal // 2
    LEFT JOIN $complements ON complements.item_id = item_counts.item_id
    GROUP BY members.id
),

-- A bundle ranks before its parts. Otherwise the shorter rule does.
scored AS (
    SELECT
        numbered.* EXCLUDE (id),
        item_ids, max_overlap, has_marker,
        is_tight AND section = 'together' AS is_bundle,
        round(-adjusted_log_p * (length - 1) ** CASE WHEN is_bundle THEN 1 ELSE -1 END, 6) AS score
    FROM numbered JOIN shapes ON shapes.id = numbered.id
    WHERE origin <> 'bundles' OR is_tight
),

ranked AS (
    SELECT
        *,
        row_number() OVER (
            ORDER BY has_marker, origin <> 'substitutes', score DESC, confidence DESC, rule_id IS NULL, origin DESC, rule_id, antecedent, consequent
        ) AS rank
    FROM scored
)

SELECT * FROM ranked QUALIFY row_number() OVER (PARTITION BY section ORDER BY rank) <= $max_count
