-- One row is a bundle: an itemset that does not have half its items in an earlier bundle. The summary's
-- bundles come first. Each round of this greedy selection takes every set that no undecided set precedes.
WITH RECURSIVE summary_bundles AS (
    SELECT list_reverse_sort(list(item_id * 2)) AS literals, true AS is_finding
    FROM (SELECT position, unnest(items) AS item FROM $findings WHERE origin = 'bundles') AS named
    JOIN $items USING (item)
    GROUP BY position
),

ordered AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY is_finding NULLS LAST, id) AS priority
    FROM $itemsets LEFT JOIN summary_bundles USING (literals)
),

-- The limit for each item keeps the self-join below linear in the number of sets.
members AS MATERIALIZED (
    SELECT * FROM (
        SELECT *, row_number() OVER (PARTITION BY literal ORDER BY priority) AS item_rank
        FROM (SELECT priority, len(literals) AS length, unnest(literals) AS literal FROM ordered) AS unnested
    ) AS ranked
    QUALIFY max(item_rank) OVER (PARTITION BY priority) <= $max_sets_per_item
),

variations AS MATERIALIZED (
    SELECT later.priority, earlier.priority AS earlier_priority
    FROM members AS later
    JOIN members AS earlier ON earlier.literal = later.literal AND earlier.priority < later.priority
    GROUP BY later.priority, later.length, earlier.priority
    HAVING 2 * count(*) >= later.length
),

rounds (priority, is_selected) AS (
    SELECT DISTINCT priority, false FROM members
    UNION ALL (
        WITH undecided AS (
            SELECT priority FROM rounds WHERE NOT is_selected
        ),

        decided AS (
            SELECT priority, priority NOT IN (
                SELECT priority FROM variations WHERE earlier_priority IN (SELECT priority FROM undecided)
            ) AS is_selected
            FROM undecided
        )

        SELECT * FROM decided WHERE priority NOT IN (
            SELECT priority FROM variations WHERE earlier_priority IN (SELECT priority FROM decided WHERE is_selected)
        )
    )
)

SELECT ordered.* EXCLUDE (is_finding, priority) FROM ordered JOIN rounds USING (priority) WHERE is_selected
