-- One row: a CPIR rule.
SELECT
    $run_id::INTEGER AS run_id,
    rule_id::INTEGER AS rule_id,
    rule::VARCHAR AS rule,
    antecedent::VARCHAR[] AS antecedent,
    antecedent_negated::BOOLEAN AS antecedent_negated,
    consequent::VARCHAR[] AS consequent,
    consequent_negated::BOOLEAN AS consequent_negated,
    count::BIGINT AS count,
    antecedent_count::BIGINT AS antecedent_count,
    consequent_count::BIGINT AS consequent_count,
    known_count::BIGINT AS known_count,
    support::DOUBLE AS support,
    confidence::DOUBLE AS confidence,
    lift::DOUBLE AS lift,
    interest::DOUBLE AS interest,
    cpir::DOUBLE AS cpir,
    p_value::DOUBLE AS p_value,
    log10_p::DOUBLE AS log10_p,
    p_adjusted::DOUBLE AS p_adjusted,
    size_explained::BOOLEAN AS size_explained
FROM $cpir_rules
