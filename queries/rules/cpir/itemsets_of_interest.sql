-- One row is an itemset of interest: frequent (PL), or infrequent (NL)
-- with a split where X without Y is frequent.
SELECT DISTINCT literals, count, count >= $min_count AS frequent
FROM $interesting_splits
WHERE count >= $min_count
    OR CAST(antecedent_count - count AS HUGEINT) * $support_denominator
        >= CAST(n AS HUGEINT) * $support_numerator
