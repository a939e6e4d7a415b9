-- One row is an assessed rule with its id. Ids follow significance, and then the names.
SELECT
    CAST(row_number() OVER (
        PARTITION BY kind = 'cpir', kind = 'bundle'
        ORDER BY
            NOT is_significant, explained_by IS NOT NULL, log_p + log_tests, rule, kind,
            antecedent, antecedent_absent, consequent, consequent_absent
    ) AS INTEGER) AS rule_id,
    *
FROM $rules
