-- One row is an item with all its tight partners: those that it shares half the baskets of each with.
WITH tight_pairs AS (
    SELECT item_a, item_b, pair_counts.count
    FROM $pair_counts
    JOIN $frequent_items AS a ON a.item_id = item_a
    JOIN $frequent_items AS b ON b.item_id = item_b
    WHERE pair_counts.count >= $min_count
        AND greatest(a.count, b.count) <= least(2 * pair_counts.count, $n / 2)
),

neighbourhoods AS (
    SELECT list_reverse_sort(list_append(list(partner * 2), item_id * 2)) AS literals, min(count) AS count
    FROM (
        SELECT unnest([item_a, item_b]) AS item_id, unnest([item_b, item_a]) AS partner, count FROM tight_pairs
    ) AS edges
    GROUP BY item_id
    HAVING count(*) + 1 BETWEEN 3 AND $max_length
),

stored AS (
    SELECT list_reverse_sort(generator || consequent) AS literals
    FROM (SELECT unnest(generators) AS generator, consequent FROM $mined WHERE kind <> 'cpir') AS rules
)

SELECT literals
FROM neighbourhoods ANTI JOIN stored USING (literals)
GROUP BY literals
ORDER BY min(count) * len(literals) DESC, literals
LIMIT $max_count
