-- One row is a basket and one of the items recommended to it.
WITH ranked AS (
    SELECT basket, rank_number, list_extract(sort_keys, rank_number) AS sort_key
    FROM (SELECT basket, sort_keys, unnest($ranks) AS rank_number FROM $ranked_baskets) AS expanded
)

SELECT
    ranked.basket,
    ranked.rank_number AS rank,
    reasons.item,
    reasons.label,
    reasons.confidence,
    reasons.origin,
    reasons.rule_id,
    reasons.rule,
    CAST($max_score - ranked.sort_key // $code_limit AS DOUBLE) / $score_scale AS score
FROM ranked JOIN $reasons ON reasons.code = (ranked.sort_key & ($code_limit - 1))
