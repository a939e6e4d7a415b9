-- One row is a set and its count in a group. A set that no basket holds has one row.
SELECT
    CAST(sets.literals AS INTEGER[]) AS literals,
    CAST(coalesce(counts.group_number, 0) AS INTEGER) AS group_number,
    CAST(coalesce(counts.count, 0) AS BIGINT) AS count,
    $is_bound AS is_bound
FROM $sets LEFT JOIN $counts ON counts.id = sets.id
