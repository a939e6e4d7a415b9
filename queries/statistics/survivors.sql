-- One row is a hypothesis to test against the other controls, which can only raise a q-value. It has passed
-- so far or, to find what explains a rule, it fails only by the correction and is cheap to count.
SELECT * FROM $hypotheses
WHERE hypothesis_id IN (
    SELECT hypothesis_id FROM $results
    WHERE log_q <= $log_alpha
        OR (
            log_p <= $log_alpha AND (is_pair OR NOT $uses_bounds)
            AND hypothesis_id IN (SELECT hypothesis_id FROM $requests WHERE is_whole_rule)
        )
)
