-- One row is a set and one way to split it into two non-empty sides, in each order.
SELECT
    literals,
    count,
    list_filter(literals, LAMBDA x, i: (mask >> (i - 1)) & 1 = 1) AS antecedent,
    list_filter(literals, LAMBDA x, i: (mask >> (i - 1)) & 1 = 0) AS consequent
FROM (
    SELECT literals, count, unnest(range(1, (CAST(1 AS BIGINT) << len(literals)) - 1)) AS mask
    FROM $sets
) AS masks
