-- One row is a rule with log_tests: the log of the Bonferroni factor for its length k. There are
-- C(m, k)·(2^k - 2) rules of k out of m literals, in four forms for CPIR, and they share a
-- 2^-(k-1) part of alpha. None of this depends on what the search finds.
SELECT
    * EXCLUDE (k, m),
    lgamma(m + 1) - lgamma(k + 1) - lgamma(m - k + 1)
        + (2 * k - 1) * ln(2) + ln(1 - 2 / 2 ** k)
        + CASE WHEN kind = 'cpir' THEN ln(4) ELSE 0 END AS log_tests
FROM (
    SELECT
        *,
        greatest(list_min(list_transform(generators, LAMBDA g: len(g))) + len(consequent), 2) AS k,
        greatest(CASE WHEN kind = 'cpir' THEN $items ELSE $literals END, k) AS m
    FROM $rules
) AS measured
