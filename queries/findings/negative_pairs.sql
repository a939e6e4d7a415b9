-- One row is a pair that meets too seldom under every control, and that --consequent allows.
SELECT * FROM $pairs
WHERE passes_controls AND NOT is_positive AND count * $margin < adjusted_expected
    AND (len($targets) = 0 OR list_has_any([item_a * 2, item_b * 2], $targets))
