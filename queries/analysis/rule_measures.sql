-- The one row is the rule's 2×2 table and measures, under their names in the view `rules`.
SELECT
    count, antecedent_count, consequent_count, n AS basket_count,
    support, confidence, lift, leverage, conviction, cpir,
    exp(log_p) AS p_value,
    log_p / ln(10) AS log10_p,
    exp(least(log_p + log_tests, 0)) AS p_adjusted
FROM $tested
