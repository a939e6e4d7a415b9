-- Reads the stored runs. One row: a finished run.
SELECT
    run_id, -- The run's number, never used twice
    name, -- The name given with --name
    finished_at, -- When the run was stored, in UTC
    source, -- What was mined
    engine, -- Where the baskets were counted
    basket_count, -- The number of baskets, n
    min_count, -- The least count of a frequent set
    support, -- The support threshold
    confidence, -- The confidence threshold
    boost, -- The confidence boost threshold
    interest, -- The interest threshold of CPIR rules
    cpir, -- The CPIR threshold
    alpha, -- The significance level
    rule_count, -- Rows in rules
    cpir_rule_count, -- Rows in cpir_rules
    substitute_count, -- Rows in substitutes
    settings, -- Every mining option in force, with exact thresholds
    repeat, -- The options that repeat the run
    notes, -- What was inferred or chosen
    load_report, -- Lines read, merged and dropped
    funnel, -- How many sets and rules each filter left
    timings, -- Seconds by stage
    controls -- What the findings are adjusted for
FROM sqlmine_store.runs
ORDER BY run_id
