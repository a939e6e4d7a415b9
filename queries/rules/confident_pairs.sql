-- One row is a closed set Z and a closed proper subset A with A → Z confident. The pairs are found by
-- descending the edges from Z for as long as the rule stays confident.
WITH RECURSIVE confident_edges AS (
    SELECT superset, subset, subset_count
    FROM $edges
    WHERE superset_count / subset_count >= $confidence_numerator / $confidence_denominator - 1e-9
),

walk (union_id, antecedent, max_antecedent_count) AS (
    SELECT bounds.id, confident_edges.subset, bounds.max_antecedent_count
    FROM confident_edges JOIN $bounds ON bounds.id = confident_edges.superset
    WHERE bounds.can_be_union AND confident_edges.subset_count <= bounds.max_antecedent_count
    UNION
    SELECT walk.union_id, confident_edges.subset, walk.max_antecedent_count
    FROM walk JOIN confident_edges ON confident_edges.superset = walk.antecedent
    WHERE confident_edges.subset_count <= walk.max_antecedent_count
)

SELECT union_id, antecedent FROM walk
