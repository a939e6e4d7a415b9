-- One row is a candidate that concludes a target, and whose confidence exceeds that of each more general one.
WITH distinct_rules AS (
    SELECT *, consequent[1] AS target
    FROM $candidates
    WHERE section = 'together' AND NOT has_marker AND len(consequent) = 1 AND consequent[1] IN ($targets)
    QUALIFY row_number() OVER (PARTITION BY list_sort(antecedent), consequent ORDER BY rank) = 1
),

best AS MATERIALIZED (
    SELECT * FROM distinct_rules QUALIFY row_number() OVER (PARTITION BY target ORDER BY rank) <= $max_count
)

SELECT * FROM best
WHERE rank NOT IN (
    SELECT longer.rank
    FROM best AS longer
    JOIN best AS shorter
        ON shorter.target = longer.target AND shorter.length < longer.length
        AND longer.confidence < shorter.confidence + $min_improvement
    WHERE list_has_all(longer.antecedent, shorter.antecedent)
)
