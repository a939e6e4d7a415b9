-- The one value is the number of rows that equivalent_generators.sql makes from `$generators`.
WITH class_sizes AS (
    SELECT representative, count(*) AS size FROM $equivalent_items GROUP BY representative
),

expansions AS (
    SELECT product(coalesce(class_sizes.size, 1)) AS expansion_count
    FROM (SELECT rowid AS id, unnest(literals) AS literal FROM $generators) AS members
    LEFT JOIN class_sizes ON class_sizes.representative = members.literal
    GROUP BY members.id
)

SELECT coalesce(sum(expansion_count), 0) FROM expansions
