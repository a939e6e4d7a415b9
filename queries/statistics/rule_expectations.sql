-- One row is a control, with the rule's expected count under it and the p-value of its test.
SELECT
    $control_names[control + 1] AS control_name,
    greatest(rule.count - (tests.count - expected) * CASE WHEN is_positive THEN 1 ELSE -1 END, 0) AS expected_count,
    exp(tests.log_p) AS p_value
FROM $tests CROSS JOIN $rule
WHERE control_name IS NOT NULL
ORDER BY control
