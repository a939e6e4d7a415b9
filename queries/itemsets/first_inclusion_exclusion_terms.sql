-- One row is a negated literal, in the columns of inclusion_exclusion_terms.sql: s(¬a) = n - s(a).
SELECT literal AS id, -1 AS sign, CAST([0, $n] AS BIGINT[]) AS partial_sums
FROM $literals
WHERE literal <> positive_literal
