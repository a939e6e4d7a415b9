-- The one row is the empty set, a minimal generator that every basket contains.
SELECT
    0 AS id,
    CAST($n AS BIGINT) AS count,
    CAST(NULL AS BIGINT) AS min_subset_count,
    CAST([] AS INTEGER[]) AS literals
