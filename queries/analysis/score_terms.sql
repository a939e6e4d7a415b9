-- One row is an antecedent and an item: the code of the best reason from the one to the other, the weight that
-- it adds to the item's score, and the lower bound that it sets. A veto has rank 0, so that it beats every reason.
WITH terms AS (
    SELECT
        antecedent AS literals, literal // 2 AS item_id, coalesce(reasons.code, literal // 2) AS code, 0 AS weight,
        CAST(pow(coalesce(reasons.confidence, 0), $confidence_exponent) * $score_scale AS BIGINT) AS min_score
    FROM $conclusions
    LEFT JOIN $reasons
        ON reasons.item_id * 2 = literal AND reasons.origin = conclusions.origin AND reasons.rule_id = conclusions.rule_id
    UNION ALL
    SELECT [partner_id * 2], item_id, code, weight, 0 FROM $reasons WHERE partner_id IS NOT NULL
)

SELECT literals, item_id, min(code) AS code, CAST(sum(weight) AS BIGINT) AS weight, max(min_score) AS min_score
FROM terms
GROUP BY literals, item_id
