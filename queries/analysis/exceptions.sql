-- One row is an exception X, z → ¬Y that is significant after
-- correcting for every item that z could have been.
SELECT
    $before || label || $after AS rule,
    item,
    count,
    antecedent_count,
    count / antecedent_count AS confidence,
    exp(log_p + ln($tests)) AS p_adjusted
FROM $tested
WHERE log_p + ln($tests) <= ln($alpha)
ORDER BY log_p, item
