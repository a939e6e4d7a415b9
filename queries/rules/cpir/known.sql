-- One row is a split, with the literals that select the baskets in which all its items are known.
-- A split with two values of one column, or with two complements, is left out.
WITH members AS (
    SELECT
        splits.*,
        items.attribute,
        items.unknown_id,
        splits.literal // 2 AS item_id,
        complements.other_id
    FROM (SELECT *, unnest(antecedent || consequent) AS literal FROM $splits) AS splits
    JOIN $items ON items.item_id = splits.literal // 2
    LEFT JOIN $complements ON complements.item_id = items.item_id
)

SELECT
    antecedent,
    consequent,
    coalesce(list(DISTINCT unknown_id * 2 + 1) FILTER (WHERE unknown_id IS NOT NULL), []) AS known
FROM members
GROUP BY antecedent, consequent
HAVING count(DISTINCT attribute) = count(DISTINCT item_id) FILTER (WHERE attribute IS NOT NULL)
    AND NOT bool_or(list_contains(antecedent || consequent, coalesce(other_id * 2, 0)))
