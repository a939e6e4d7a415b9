-- One row is a frequent item, a control, and the factor that brings the item's expected number of
-- pairs to its observed one. Sums are of integers, so that no order of addition changes them.
WITH RECURSIVE units AS MATERIALIZED (
    SELECT CAST(row_number() OVER () AS INTEGER) AS unit, item_id, control, observed
    FROM $pair_totals CROSS JOIN (SELECT DISTINCT control FROM $strata) AS controls
),

cells AS MATERIALIZED (
    SELECT unit, stratum, count FROM $item_counts JOIN units USING (item_id, control)
),

-- What an item would add to its own total by pairing with itself.
self_pairs AS MATERIALIZED (
    SELECT unit, sum(CAST(1e7 * count * count * pair_weight AS BIGINT)) / 1e7 AS self_pair_count
    FROM cells JOIN $strata USING (stratum)
    GROUP BY unit
),

fit (round, unit, factor) AS (
    SELECT 0, unit, CAST(1 AS DOUBLE) FROM units
    UNION ALL
    SELECT
        round + 1,
        unit,
        CASE WHEN total - factor * self_pair_count > 1e-4
            THEN sqrt(factor * observed / (total - factor * self_pair_count))
            ELSE factor
        END
    FROM (
        SELECT unit, sum(count * partners) / 1e7 AS total
        FROM cells
        JOIN (
            SELECT stratum, CAST(pair_weight * total AS BIGINT) AS partners
            FROM (
                SELECT stratum, sum(count * scaled_factor) AS total
                FROM cells JOIN (SELECT unit, CAST(1e7 * factor AS BIGINT) AS scaled_factor FROM fit) AS scaled USING (unit)
                GROUP BY stratum
            ) AS totals
            JOIN $strata USING (stratum)
        ) AS stratum_partners USING (stratum)
        GROUP BY unit
    ) AS expected
    JOIN fit USING (unit)
    JOIN units USING (unit)
    JOIN self_pairs USING (unit)
    WHERE round < $round_count
)

SELECT item_id, control, factor FROM fit JOIN units USING (unit) WHERE round = $round_count
