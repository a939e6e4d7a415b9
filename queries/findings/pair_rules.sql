-- One row is one of the strongest significant positive pairs, as a rule in its more confident direction
-- that the given options allow.
WITH directed AS (
    SELECT
        *,
        unnest([item_a * 2, item_b * 2]) AS x, unnest([item_b * 2, item_a * 2]) AS y,
        unnest([count_a, count_b]) AS antecedent_count, unnest([count_b, count_a]) AS consequent_count
    FROM $pairs
    WHERE passes_controls AND is_positive AND count >= $min_pair_count
        AND greatest(count_a, count_b) < $universal_share * n
)

SELECT
    'pair' AS kind, [x] AS antecedent, [[x]] AS generators, [y] AS consequent,
    count, antecedent_count, consequent_count, n, adjusted_expected, adjusted_lift, q_value, adjusted_log_p
FROM directed
WHERE CAST(count AS HUGEINT) * $confidence_denominator >= CAST(antecedent_count AS HUGEINT) * $confidence_numerator
    AND (len($targets) = 0 OR list_contains($targets, y))
QUALIFY row_number() OVER (PARTITION BY item_a, item_b ORDER BY antecedent_count, x DESC) = 1
ORDER BY adjusted_log_p, x, y
LIMIT $max_count
