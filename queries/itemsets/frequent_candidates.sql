-- One row is an Apriori candidate: a set of `$size` + 1 literals whose immediate subsets are all in
-- `$frequent_level`.
WITH joined AS (
    SELECT list_append(a.literals, b.literals[-1]) AS literals
    FROM $frequent_level AS a
    JOIN $frequent_level AS b
        ON b.literals[1:$size - 1] = a.literals[1:$size - 1] AND b.literals[-1] // 2 < a.literals[-1] // 2
)

SELECT subsets.literals
FROM (SELECT literals, unnest(generate_series(1, $size - 1)) AS dropped FROM joined) AS subsets
JOIN $frequent_level AS subset
    ON subset.literals = subsets.literals[1:dropped - 1] || subsets.literals[dropped + 1:]
GROUP BY subsets.literals
HAVING count(*) = $size - 1
