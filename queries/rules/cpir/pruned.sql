-- One row is an itemset of interest that AllItemsOfInterest reaches:
-- a pair, or the prefix join, in item-name order, of two frequent sets that it has reached.
WITH RECURSIVE named AS (
    SELECT literals, count, frequent, list(items.item ORDER BY items.item) AS names
    FROM (SELECT *, unnest(literals) AS literal FROM $itemsets_of_interest) AS members
    JOIN $items ON items.item_id = members.literal // 2
    GROUP BY literals, count, frequent
),

reached AS (
    SELECT * FROM named WHERE len(names) = 2
    UNION ALL
    SELECT named.*
    FROM named
    JOIN reached AS a ON a.names = named.names[1:-2]
    JOIN reached AS b ON b.names = list_append(named.names[1:-3], named.names[-1])
    WHERE a.frequent AND b.frequent
)

SELECT literals, count, frequent FROM reached
