-- One row is a frequent subset of the rule's literals.
WITH counted AS (
    SELECT subset, CAST(sum(count) AS BIGINT) AS count
    FROM range($subsets) AS subsets (subset)
    JOIN $patterns ON (subset_bits & subset) = subset
    GROUP BY subset
    HAVING sum(count) >= $min_count
)

SELECT list_reverse_sort(list_distinct(list(literal_masks.literal))) AS literals, count
FROM counted LEFT JOIN $literal_masks ON (literal_masks.subset_bit & subset) <> 0
GROUP BY subset, count
