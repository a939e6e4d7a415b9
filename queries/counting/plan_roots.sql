-- One row is a literal of a set, in a plan whose roots are whole sets. A short set repeats its last literal.
-- See plan_sets.sql.
SELECT
    1 AS depth,
    id AS node,
    0 AS parent,
    CASE WHEN literals[1] % 2 = 0 AND literals[1] // 2 > $last_common_item
        THEN CAST(literals[1] // 2 AS BIGINT) * $stride ELSE 0 END + unnest(list_resize(literals, $length, literals[-1])) AS bitmap_id
FROM $sets
