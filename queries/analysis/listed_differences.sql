-- One row is an itemset with a significant difference, shown by its most significant rule and group.
-- A rule that is not productive is left out where a subset of its items is listed.
WITH strongest AS (
    SELECT *
    FROM $differences
    WHERE significant AND NOT is_redundant AND ($group_total > 2 OR difference > 0)
    QUALIFY row_number() OVER (PARTITION BY itemset ORDER BY negation_count > 0, position) = 1
),

padded AS (
    SELECT supersets.position
    FROM (SELECT position, itemset, unnest(itemset) AS item_id FROM strongest WHERE is_productive IS FALSE) AS supersets
    JOIN strongest AS subsets ON subsets.itemset[1] = supersets.item_id
    WHERE len(subsets.itemset) < len(supersets.itemset) AND list_has_all(supersets.itemset, subsets.itemset)
)

SELECT * FROM strongest ANTI JOIN padded USING (position)
