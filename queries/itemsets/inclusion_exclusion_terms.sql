-- One row is a candidate with a negation, and the terms that derive its count from that of its positive form:
-- count = partial_sums[-1] + sign * s(positive form). Sets that differ only in signs are thus counted once.
--
-- s(X, ¬a) = s(X) - s(X, a) is applied to each negation in turn. Each X is an immediate subset whose earlier
-- negations are already positive, and gives one signed `term`. `partial_sums` sums the terms before each
-- position.
WITH terms AS (
    SELECT id, position, source_count - coalesce(partial_sums[position], 0) AS term
    FROM $subsets
    WHERE literal % 2 = 1 AND literal IN (SELECT literal FROM $literals WHERE literal <> positive_literal)
)

SELECT id, 1 - count(*) % 2 * 2 AS sign, CAST([0, $running_sums] AS BIGINT[]) AS partial_sums
FROM terms
GROUP BY id
