-- One row is a set, a group of baskets, and the baskets of the group that hold the set.
-- A set that no basket holds may have no row.
SELECT node AS id, group_number, CAST(sum(count) AS BIGINT) AS count
FROM (
    SELECT
        sets.node,
        $group_number AS group_number,
        CAST(sum_words(CAST(bit_count(sets.word) AS SMALLINT)) AS BIGINT) << CAST(block & 63 AS INTEGER) AS count
    FROM $sets
) AS blocks
GROUP BY node, group_number
