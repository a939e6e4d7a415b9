-- One row is a set with its cached count in a group, or with NULL if it has none. The cache can hold a set
-- twice, and no upper bound is below the exact count.
SELECT sets.*, cached.group_number, min(cached.count) AS count
FROM $sets
LEFT JOIN $cached ON cached.literals = sets.literals AND (NOT cached.is_bound OR $may_bound)
GROUP BY ALL
