-- One row is a test of a hypothesis that passes under every control.
SELECT * FROM $tests
QUALIFY max(log_p + log_family_size) OVER (PARTITION BY hypothesis_id) <= $log_alpha
