-- One row is a pair and, as group 0, its count among known customers or, as group 1, its expected count within
-- strata of customer × size band, in units of 10^-6. Only these sums leave the engine.
WITH cells AS (
    SELECT customer, band, item_id, CAST(sum(weight) AS DOUBLE) AS count FROM $lines GROUP BY customer, band, item_id
),

strata AS (
    SELECT
        customer, band,
        CAST(sum(weight * size * (size - 1)) AS DOUBLE) / power(CAST(greatest(sum(weight * size), 1) AS DOUBLE), 2) AS pair_weight
    FROM $baskets
    GROUP BY customer, band
)

SELECT
    pairs.id, 1 AS group_number,
    CAST(sum(CAST(floor(1000000 * a.count * b.count * strata.pair_weight + 0.5) AS BIGINT)) AS BIGINT) AS count
FROM cells AS a
JOIN $pairs ON pairs.item_a = a.item_id
JOIN cells AS b ON b.item_id = pairs.item_b AND b.customer = a.customer AND b.band = a.band
JOIN strata ON strata.customer = a.customer AND strata.band = a.band
GROUP BY pairs.id
UNION ALL
SELECT pairs.id, 0 AS group_number, CAST(sum(lines.weight) AS BIGINT) AS count
FROM $lines
JOIN $pairs ON pairs.item_a = lines.item_id
WHERE (lines.item_bitmask & pairs.bit_b) <> 0 OR list_contains(lines.items, pairs.item_b)
GROUP BY pairs.id
