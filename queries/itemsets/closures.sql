-- One row is a minimal generator with its closure. `closed_id` is the lowest id among the generators of that
-- closure, and `is_extended` says whether the closure is larger than the generator.
WITH implied AS (
    SELECT source AS id, list(literal) AS literals
    FROM $generator_extensions AS extensions WHERE redundant_literal = literal
    GROUP BY source
),

extended AS (
    SELECT
        generators.id,
        generators.count,
        list_reverse_sort(
            implied.literals
                || list_filter(generators.literals, LAMBDA x: NOT list_contains(implied.literals, x))
        ) AS literals
    FROM $generators JOIN implied ON implied.id = generators.id
)

SELECT id, min(id) OVER (PARTITION BY count, literals) AS closed_id, count, literals, true AS is_extended
FROM extended
UNION ALL
SELECT id, id, count, literals, false FROM $generators WHERE id NOT IN (SELECT id FROM implied)
