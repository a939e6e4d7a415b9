-- One row is a closed set Z and a closed proper subset A with A → Z confident. This tests every pair, which
-- is faster than confident_pairs.sql when the bounds leave few sets.
WITH sets AS (
    SELECT bounds.*, signatures.literals, signatures.signature
    FROM $signatures JOIN $bounds ON bounds.id = signatures.id
)

SELECT z.id AS union_id, a.id AS antecedent
FROM sets AS z JOIN sets AS a ON a.count > z.count
WHERE z.can_be_union AND a.can_be_antecedent AND CASE
    WHEN a.signature & ~z.signature = 0 AND a.count <= z.max_antecedent_count
        THEN len(list_filter(a.literals, LAMBDA x: NOT list_contains(z.literals, x))) = 0
END
