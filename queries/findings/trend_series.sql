-- One row is an itemset with lists over the periods: its count, those of its sides, and the count expected if the
-- sides were independent within each size band. That is scaled to add up to the run's adjusted_expected.
WITH counts AS MATERIALIZED (
    SELECT item_id AS side_id, stratum, count FROM $counts
),

numbered AS (
    SELECT sets.id, adjusted_expected, whole.id AS whole_id, x_side.id AS x_id, y_side.id AS y_id
    FROM $sets
    JOIN $sides AS whole ON whole.literals = sets.literals
    JOIN $sides AS x_side ON x_side.literals = sets.x
    JOIN $sides AS y_side ON y_side.literals = sets.y
),

cells AS (
    SELECT
        id, adjusted_expected, stratum // $band_count AS level,
        coalesce(sum(whole.count), 0) AS count, coalesce(sum(x.count), 0) AS x_count, coalesce(sum(y.count), 0) AS y_count,
        -- Fixed point, so that no order of addition changes the sum.
        coalesce(sum(CAST(1e8 * x.count * y.count * pair_weight AS BIGINT)), 0) AS expected
    FROM (SELECT numbered.*, stratum, pair_weight FROM numbered CROSS JOIN $strata) AS grid
    LEFT JOIN (SELECT side_id AS whole_id, stratum, count FROM counts) AS whole USING (whole_id, stratum)
    LEFT JOIN (SELECT side_id AS x_id, stratum, count FROM counts) AS x USING (x_id, stratum)
    LEFT JOIN (SELECT side_id AS y_id, stratum, count FROM counts) AS y USING (y_id, stratum)
    GROUP BY ALL
)

SELECT
    id,
    list(basket_date ORDER BY basket_date) AS periods,
    list(CAST(count AS DOUBLE) ORDER BY basket_date) AS counts,
    list(CAST(x_count AS DOUBLE) ORDER BY basket_date) AS x_counts,
    list(CAST(y_count AS DOUBLE) ORDER BY basket_date) AS y_counts,
    list(adjusted_expected * expected / greatest(total_expected, 1) ORDER BY basket_date) AS expected_counts
FROM (SELECT *, sum(expected) OVER (PARTITION BY id) AS total_expected FROM cells) AS totals
JOIN (SELECT DISTINCT level, basket_date FROM $levels WHERE basket_date IS NOT NULL) AS periods USING (level)
GROUP BY id
