-- Reads a run's closed sets, and names their literals. One row: a frequent closed set.
WITH closed_sets AS (
    SELECT *, row_number() OVER () AS set_id FROM sqlmine_store.closed_sets WHERE run_id = $run
),

members AS (
    -- The added NULL keeps the empty set, which has nothing to unnest.
    SELECT run_id, set_id, count, unnest(list_append(literals, NULL)) AS literal FROM closed_sets
),

named AS (
    SELECT
        run_id,
        members.count,
        list_sort(coalesce(list(items.item) FILTER (WHERE NOT literals.absent), [])) AS present,
        list_sort(coalesce(list(items.item) FILTER (WHERE literals.absent), [])) AS absent
    FROM members
    LEFT JOIN sqlmine_store.literals AS literals USING (run_id, literal)
    LEFT JOIN sqlmine_store.items AS items USING (run_id, item_id)
    GROUP BY run_id, members.set_id, members.count
)

SELECT
    named.present AS items, -- Items that are present
    named.absent AS items_absent, -- Items that are each absent
    named.count, -- Baskets that match the set
    named.count / runs.basket_count AS support, -- The count as a share of all baskets
    list_transform(named.present, lambda x: label_by_item[x]) AS labels, -- The labels of items
    list_transform(named.absent, lambda x: label_by_item[x]) AS labels_absent -- The labels of items_absent
FROM named
JOIN sqlmine_store.runs AS runs USING (run_id)
CROSS JOIN $labels
ORDER BY named.count DESC, items, items_absent
