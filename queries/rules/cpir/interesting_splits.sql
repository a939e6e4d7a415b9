-- One row is a split whose interest, |p(X and Y) - p(X)·p(Y)|, reaches the threshold.
-- `scaled_interest` is the signed interest times n².
SELECT *, CAST(count AS HUGEINT) * n - CAST(antecedent_count AS HUGEINT) * consequent_count AS scaled_interest
FROM $tables
WHERE abs(scaled_interest) * $interest_denominator >= CAST(n AS HUGEINT) * n * $interest_numerator
