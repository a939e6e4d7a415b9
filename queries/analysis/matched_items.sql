-- One row is an item of the new baskets, under the run's name for it where they differ only by normalisation.
WITH run_names AS (
    SELECT $normalized_run_item AS normalized_item, list(item ORDER BY item_id) AS names FROM $run_items GROUP BY ALL
)

SELECT items.* REPLACE (CASE WHEN NOT list_contains(names, item) THEN names[1] ELSE item END AS item)
FROM $items LEFT JOIN run_names ON run_names.normalized_item = $normalized_item
