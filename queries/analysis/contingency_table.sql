-- The one row is the rule's 2×2 table, over all baskets or those known in full.
SELECT
    CAST(coalesce(sum(count) FILTER (WHERE holds_antecedent AND holds_consequent), 0) AS BIGINT) AS count,
    CAST(coalesce(sum(count) FILTER (WHERE holds_antecedent), 0) AS BIGINT) AS antecedent_count,
    CAST(coalesce(sum(count) FILTER (WHERE holds_consequent), 0) AS BIGINT) AS consequent_count,
    CAST(coalesce(sum(count), 0) AS BIGINT) AS n
FROM $patterns
WHERE is_known OR NOT $only_known
