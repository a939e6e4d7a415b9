-- One row is a confident rule from a minimal generator to one literal. Rules that lack the boost against an
-- immediate subset are pruned: first by the upper bound on boost, then by the subset with the lowest count,
-- then by the other subsets. boost.sql computes the exact boost.
WITH nearly_confident AS NOT MATERIALIZED (
    SELECT source AS id, literal, count, source_count AS antecedent_count, count / source_count AS confidence
    FROM $generator_extensions AS extensions
    -- A rule below this is not confident, and cannot prune a confident rule.
    WHERE confidence * greatest($boost_numerator / $boost_denominator, 1)
        >= $confidence_numerator / $confidence_denominator - 1e-9
),

rarest_subsets AS (
    SELECT generators.id, min(parent_edge.source) AS subset
    FROM $generator_extensions AS parent_edge
    JOIN $generators
        ON generators.id = parent_edge.target AND generators.min_subset_count = parent_edge.source_count
    WHERE parent_edge.redundant_literal IS NULL
        AND generators.min_subset_count / generators.count >= $boost_numerator / $boost_denominator - 1e-9
    GROUP BY generators.id
),

unpruned_rules AS (
    SELECT rule.*
    FROM nearly_confident AS rule
    JOIN rarest_subsets ON rarest_subsets.id = rule.id
    LEFT JOIN nearly_confident AS rival ON rival.id = rarest_subsets.subset AND rival.literal = rule.literal
    WHERE rule.confidence >= $confidence_numerator / $confidence_denominator - 1e-9
        AND rule.confidence >= coalesce(rival.confidence, 0) * $boost_numerator / $boost_denominator - 1e-9
),

pruned_rules AS (
    SELECT unpruned_rules.id, unpruned_rules.literal
    FROM $generator_extensions AS parent_edge
    JOIN unpruned_rules ON unpruned_rules.id = parent_edge.target
    JOIN nearly_confident AS rival ON rival.id = parent_edge.source AND rival.literal = unpruned_rules.literal
    WHERE parent_edge.redundant_literal IS NULL
        AND unpruned_rules.confidence < rival.confidence * $boost_numerator / $boost_denominator - 1e-9
)

SELECT
    'simple' AS kind,
    id AS node,
    [literal] AS consequent,
    count,
    antecedent_count,
    CAST('infinity' AS DOUBLE) AS boost
FROM unpruned_rules ANTI JOIN pruned_rules USING (id, literal)
WHERE CAST(count AS HUGEINT) * $confidence_denominator
        >= CAST(antecedent_count AS HUGEINT) * $confidence_numerator
    AND literal IN (SELECT representative FROM $targets)
