-- One row is a candidate of the parents that have the most, up to $max_rows in all. There is no row unless
-- those parents alone could give the next level more than $max_next_candidates.
WITH parents AS (
    SELECT parent, count(*) AS child_count
    FROM $candidates
    GROUP BY parent
    QUALIFY sum(child_count) OVER (ORDER BY child_count DESC, parent) <= $max_rows
)

SELECT *
FROM $candidates SEMI JOIN parents USING (parent)
WHERE (SELECT sum(child_count * (child_count - 1) // 2) FROM parents) > $max_next_candidates
