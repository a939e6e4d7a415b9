-- One row is the next rule of a target's covering list. On the uncovered baskets, it exceeds the base rate, is
-- in the best confidence band, and adds the most baskets of that band.
WITH gains AS (
    SELECT
        id AS rank,
        coalesce(sum(count) FILTER (WHERE group_number = 0), 0) AS added_count,
        coalesce(sum(count) FILTER (WHERE group_number = 1), 0) AS error_count
    FROM $counts
    GROUP BY id
),

covered AS (
    SELECT target, sum(added_count) AS covered_count FROM $steps GROUP BY target
)

SELECT $step AS step, rank, target, CAST(added_count AS BIGINT) AS added_count
FROM gains
JOIN $rules USING (rank)
JOIN $item_counts ON item_counts.item_id = rules.target // 2
LEFT JOIN covered USING (target)
WHERE added_count >= $min_added_coverage * item_counts.count
    AND added_count / (added_count + error_count) > rules.confidence / rules.lift + 1e-9
QUALIFY row_number() OVER (
    PARTITION BY target
    ORDER BY
        added_count < $preferred_share * (item_counts.count - coalesce(covered_count, 0)),
        -- Band 0 is a confidence of at least 99%. Each later band multiplies the odds of an error by sqrt(e).
        ceil(2 * ln(greatest(99 * error_count / greatest(added_count, 1), 1))),
        added_count DESC,
        error_count,
        rank
) = 1
ORDER BY rank
LIMIT $max_count
