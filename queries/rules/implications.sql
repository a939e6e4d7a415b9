-- One row is an implication G → Y: G is a minimal generator, and Y is the part of its closure that no proper
-- subset implies. Boost is at most min_subset_count / count.
SELECT
    'implication' AS kind,
    generators.id AS node,
    list_reverse_sort(list(extensions.literal)) AS consequent,
    generators.count,
    generators.count AS antecedent_count,
    CAST('infinity' AS DOUBLE) AS boost
FROM $generator_extensions AS extensions JOIN $generators ON generators.id = extensions.source
WHERE extensions.redundant_literal = extensions.literal AND NOT extensions.is_inherited
    AND (generators.min_subset_count IS NULL
        OR CAST(generators.min_subset_count AS HUGEINT) * $boost_denominator
            >= CAST(generators.count AS HUGEINT) * $boost_numerator)
GROUP BY generators.id, generators.count
