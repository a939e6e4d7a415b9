-- One row is a distinct hypothesis. One of k > 2 literals has log_family_size: the log of the number of
-- ways to choose k frequent items and split them in two.
SELECT DISTINCT
    * EXCLUDE (id, is_whole_rule, item_a, item_b),
    lgamma(greatest($item_count, length) + 1) - lgamma(length + 1) - lgamma(greatest($item_count - length, 0) + 1)
        + (length - 1) * ln(2) + ln(1 - 2 / 2 ** length) AS log_family_size
FROM $requests
