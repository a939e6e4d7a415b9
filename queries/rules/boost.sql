-- One row is a rule A → Y whose confidence is at least the boost threshold times that of each rival A' → Y.
-- s(A' ∪ Y) is found by following the extensions from A' through the literals of Y.
WITH RECURSIVE walk (id, rival, node, remaining, count) AS (
    SELECT rivals.id, rivals.rival, rivals.rival, candidate_rules.consequent, CAST(NULL AS BIGINT)
    FROM $rivals JOIN $candidate_rules ON candidate_rules.id = rivals.id
    UNION ALL
    SELECT walk.id, walk.rival, extensions.target, walk.remaining[2:], extensions.count
    FROM $generator_extensions AS extensions
    JOIN walk ON extensions.source = walk.node AND extensions.literal = walk.remaining[1]
),

comparisons AS (
    SELECT
        walk.id,
        walk.rival,
        walk.count,
        CAST(candidate_rules.count AS HUGEINT) * rival.count AS rule_product,
        CAST(candidate_rules.antecedent_count AS HUGEINT) * walk.count AS rival_product
    FROM $generators AS rival
    JOIN walk ON walk.rival = rival.id
    JOIN $candidate_rules ON candidate_rules.id = walk.id
    WHERE len(walk.remaining) = 0
),

rule_boosts AS (
    SELECT
        id,
        min(rule_product / rival_product) AS boost,
        bool_and(rule_product * $boost_denominator >= rival_product * $boost_numerator) AS has_boost,
        max(count) AS consequent_count
    FROM comparisons
    GROUP BY id
)

SELECT
    candidate_rules.id,
    candidate_rules.kind,
    candidate_rules.node,
    candidate_rules.consequent,
    candidate_rules.count,
    candidate_rules.antecedent_count,
    -- The rivals include the empty antecedent, whose count with Y is s(Y).
    coalesce(rule_boosts.consequent_count, candidate_rules.count) AS consequent_count,
    least(candidate_rules.boost, rule_boosts.boost) AS boost
FROM $candidate_rules LEFT JOIN rule_boosts ON rule_boosts.id = candidate_rules.id
WHERE rule_boosts.has_boost IS NOT false
    -- Without the bounds in basis_bounds.sql, s(Z) / mxs(Z) has not been tested yet.
    AND candidate_rules.boost >= $boost_numerator / $boost_denominator - 1e-9
