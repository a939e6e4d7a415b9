-- One row is a cached set, and its count in a group over the earlier and the appended baskets.
-- No upper bound is below the exact count.
WITH earlier AS (
    SELECT id, group_number, min(count) AS count
    FROM (SELECT id, unnest(counts, recursive := true) FROM $sets) AS listed
    GROUP BY id, group_number
),

parts AS (
    SELECT id, coalesce(group_map.new_group, group_number) AS group_number, count
    FROM earlier LEFT JOIN $group_map ON group_map.old_group = earlier.group_number
    UNION ALL
    SELECT id, group_number, count FROM $appended
),

totals AS (
    SELECT id, CAST(group_number AS INTEGER) AS group_number, CAST(sum(count) AS BIGINT) AS count FROM parts GROUP BY ALL
)

SELECT sets.literals, totals.group_number, totals.count, sets.is_bound
FROM totals JOIN $sets ON sets.id = totals.id
