-- One row is an item that can be recommended, and a reason: a rule, a partner or its popularity.
-- Its code is `rank * stride + item_id`. Common items rank first, and an item's reasons rank by `precedence`.
WITH candidates AS (
    SELECT
        items.item_id, run_items.item_id AS run_item_id, item, run_items.label, run_items.count, run_items.known_count,
        run_items.kind <> 'value' OR run_items.count >= $min_count AS is_fallback
    FROM $run_items JOIN $items USING (item)
    WHERE run_items.kind <> 'unknown' AND run_items.count > 0
),

-- The intercept makes an item's mean score over the run's baskets equal its support.
intercepts AS (
    SELECT
        candidates.item_id,
        CAST(greatest(candidates.count * $score_scale - coalesce(sum(weight * other_count), 0), 0) / known_count AS BIGINT) AS intercept
    FROM candidates LEFT JOIN $weights ON weights.item_id = run_item_id
    GROUP BY candidates.item_id, candidates.count, known_count
),

-- A partner that is no complement, and adds less than the intercept, leaves popularity as the reason.
partners AS (
    SELECT
        target.item_id, partner.item_id AS partner_id, partner.item AS partner_item, weight,
        is_complement OR weight >= intercept AS is_reason,
        CASE WHEN is_reason THEN 2 ELSE 4 END AS precedence,
        CASE WHEN is_reason THEN 'item_pairs' ELSE 'popular' END AS origin,
        CASE WHEN is_reason THEN partner.label || ' → ' || target.label END AS rule,
        CASE WHEN is_reason THEN weights.confidence ELSE target.count / target.known_count END AS confidence
    FROM $weights
    JOIN candidates AS target ON target.run_item_id = weights.item_id
    JOIN candidates AS partner ON partner.run_item_id = weights.other_id
    JOIN intercepts ON intercepts.item_id = target.item_id
),

reasons AS (
    SELECT DISTINCT literal // 2 AS item_id, origin, rule_id, rule, confidence, CASE WHEN significant THEN 1 ELSE 3 END AS precedence
    FROM $conclusions
    WHERE literal % 2 = 0
    UNION ALL BY NAME
    SELECT * FROM partners
    UNION ALL BY NAME
    SELECT item_id, 'popular' AS origin, count / known_count AS confidence, 5 AS precedence FROM candidates WHERE is_fallback
)

SELECT
    row_number() OVER (
        ORDER BY count DESC, item, precedence, weight DESC, confidence DESC, origin DESC, rule_id, partner_item
    ) * $stride + item_id AS code,
    item_id, item, label, origin, rule_id, rule, confidence, partner_id, weight, intercept
FROM reasons JOIN candidates USING (item_id) JOIN intercepts USING (item_id)
