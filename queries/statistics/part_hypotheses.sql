-- One row is a part of a rule of three or more literals, as a hypothesis that it is associated with the
-- rest. A part is one literal or, in a rule of four or five, two. Where the part is one item's absence,
-- x is the item, and count is of the baskets that have y without it.
WITH itemsets AS (
    SELECT id, literals, length, known_items, itemset_count AS count, is_itemset_positive AS is_positive
    FROM $rule_hypotheses
    WHERE literals IS NOT NULL AND id = itemset_id
),

first_literals AS (
    SELECT *, unnest(literals) AS first_literal FROM itemsets
),

parts AS (
    SELECT *, first_literal AS second_literal FROM first_literals
    UNION ALL
    SELECT * FROM (SELECT *, unnest(literals) AS second_literal FROM first_literals WHERE length IN (4, 5)) AS pairs
    WHERE second_literal < first_literal
)

SELECT
    id,
    false AS is_whole_rule,
    first_literal = second_literal AND first_literal % 2 = 1 AND unknown_ids[first_literal // 2] IS NULL AS counts_absence,
    CASE
        WHEN counts_absence THEN [first_literal - 1]
        WHEN first_literal = second_literal THEN [first_literal]
        ELSE [first_literal, second_literal]
    END AS x,
    list_filter(literals, LAMBDA i: i <> first_literal AND i <> second_literal) AS y,
    parts.is_positive <> counts_absence AS is_positive,
    length, count, known_items
FROM parts CROSS JOIN $unknown_ids
