-- One row is a candidate that may be bounded, and itself (position 0) or one of its immediate subsets.
SELECT id, min_subset_count, position, literals, CAST(dense_rank() OVER (ORDER BY literals) AS INTEGER) AS subset_id
FROM (
    SELECT id, min_subset_count, position, list_filter(literals, LAMBDA x, i: i <> position) AS literals
    FROM (
        SELECT *, unnest(generate_series(0, len(literals))) AS position FROM $missing WHERE min_subset_count IS NOT NULL
    ) AS expanded
) AS subsets
