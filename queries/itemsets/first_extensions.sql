-- One row is an extension of the empty set, which is generator 0.
--
-- An extension adds `literal` to the minimal generator `source`, and `count` is the count of the result.
-- `target` is a minimal generator of the same baskets. If the result is not minimal, `redundant_literal` can
-- be removed from it without changing the count. So `redundant_literal = literal` means that the literal is
-- in the closure of `source`, and `is_inherited` that it is in the closure of a proper subset too. `position`
-- is the literal's index in a counted result. Only frequent extensions are kept.
SELECT
    0 AS size,
    0 AS source,
    literal,
    1 AS position,
    count,
    CAST($n AS BIGINT) AS source_count,
    CASE WHEN count = $n THEN 0 ELSE literal END AS target,
    CASE WHEN count = $n THEN literal END AS redundant_literal,
    false AS is_inherited
FROM $literals
