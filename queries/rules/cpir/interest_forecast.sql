-- One row is an interest threshold in thousandths, and the number of `$rules` that reach it.
SELECT thresholds.per_mille, count(rules.count) AS rule_count
FROM (SELECT unnest($per_mille) AS per_mille) AS thresholds
LEFT JOIN $rules
    ON (CAST(count AS HUGEINT) * n - CAST(antecedent_count AS HUGEINT) * consequent_count) * 1000
        >= CAST(n AS HUGEINT) * n * thresholds.per_mille
GROUP BY thresholds.per_mille
ORDER BY thresholds.per_mille
