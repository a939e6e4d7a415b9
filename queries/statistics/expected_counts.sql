-- One row is a hypothesis, a control, and the count expected if its sides were independent within each
-- stratum.
WITH side_counts AS NOT MATERIALIZED (
    SELECT item_id AS id, control, stratum, count FROM $side_counts
),

totals AS (
    SELECT id, sum(count) AS count FROM side_counts WHERE control = $first_control GROUP BY id
),

sums AS (
    SELECT
        x_id, y_id, known_id, uses_size_weight, x.control,
        -- Fixed point, so that no order of addition changes the sum.
        sum(CAST(1e8 * x.count * y.count * CASE WHEN uses_size_weight THEN pair_weight ELSE plain_weight END AS BIGINT)) / 1e8 AS expected
    FROM (SELECT DISTINCT x_id, y_id, known_id, uses_size_weight FROM $hypotheses) AS pairs
    JOIN side_counts AS x ON x.id = x_id
    JOIN side_counts AS y ON y.id = y_id AND y.stratum = x.stratum
    JOIN (
        SELECT id, stratum, pair_weight, 1 / count AS plain_weight
        FROM side_counts JOIN $strata USING (stratum)
        WHERE id IN (SELECT known_id FROM $hypotheses)
    ) AS known ON known.id = known_id AND known.stratum = x.stratum
    GROUP BY ALL
)

SELECT
    hypothesis_id, control, is_positive, length, log_family_size, x_count, y_count,
    coalesce(x.count, 0) AS x_total, coalesce(y.count, 0) AS y_total, known.count AS n,
    CASE WHEN counts_absence THEN y_total - hypotheses.count ELSE hypotheses.count END AS count,
    coalesce(sums.expected, 0) * CASE WHEN length = 2 THEN coalesce(a.factor, 1) * coalesce(b.factor, 1) ELSE 1 END AS expected,
    -- Without the size weight, the test is of the cell in which each side is the rarer of itself and its opposite.
    NOT uses_size_weight AND 2 * x_total > n AS flips_x,
    NOT uses_size_weight AND 2 * y_total > n AS flips_y
FROM $hypotheses
CROSS JOIN (SELECT DISTINCT control FROM $strata) AS controls
LEFT JOIN sums USING (x_id, y_id, known_id, uses_size_weight, control)
LEFT JOIN totals AS x ON x.id = x_id
LEFT JOIN totals AS y ON y.id = y_id
LEFT JOIN totals AS known ON known.id = known_id
LEFT JOIN (SELECT item_id AS x_id, control, factor FROM $factors) AS a USING (x_id, control)
LEFT JOIN (SELECT item_id AS y_id, control, factor FROM $factors) AS b USING (y_id, control)
