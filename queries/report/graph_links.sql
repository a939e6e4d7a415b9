-- One row: a link of the graph. Substitutes come first, then complements, each strongest first.
WITH items AS (
    SELECT * FROM $items
    WHERE item NOT IN (SELECT unnest(items) FROM $findings WHERE section = 'background' AND origin = 'items')
),

-- Only an item's strongest partners, so that one large family of items does not fill the graph.
partners AS (
    SELECT
        least(a.item, b.item) AS item_a,
        greatest(a.item, b.item) AS item_b,
        partners.count,
        partners.count / (a.count + b.count - partners.count) AS jaccard,
        partners.count * ln(coalesce(adjusted_lift, partners.count / a.count * $n / b.count)) AS strength
    FROM $partners
    JOIN items AS a ON a.item = partners.item
    JOIN items AS b ON b.item = partners.other_item
    WHERE verdict = 'reliable'
    QUALIFY row_number() OVER (PARTITION BY a.item ORDER BY strength DESC, b.item) <= $links_per_item
),

complement_links AS (
    SELECT item_a, item_b, count, jaccard, max(strength) AS strength, FALSE AS is_substitute
    FROM partners
    GROUP BY item_a, item_b, count, jaccard
    ORDER BY strength DESC, item_a, item_b
    LIMIT $max_complement_count
),

substitute_links AS (
    SELECT items[1] AS item_a, items[2] AS item_b, count, 0 AS jaccard, deviance AS strength, TRUE AS is_substitute
    FROM $substitutes
    ORDER BY strength DESC, item_a, item_b
    LIMIT $max_substitute_count
)

SELECT item_a, item_b, count, jaccard, is_substitute
FROM (SELECT * FROM substitute_links UNION ALL SELECT * FROM complement_links) AS links
ORDER BY is_substitute DESC, strength DESC, item_a, item_b
