-- One row is a basket, the bits of its items, and the bits of the items that it holds or that are vetoed in it.
WITH held AS (
    SELECT
        row_index, basket,
        coalesce(list_bit_or(list_transform(items, LAMBDA x: CAST(1 AS BIGINT) << (x - 1))), 0) AS held_bits
    FROM $baskets
),

vetoed AS (
    SELECT row_index, bit_or(target_bit) AS vetoed_bits
    FROM held JOIN (SELECT * FROM $condition_masks WHERE code = item_id) AS vetoes ON (held_bits & tested_bits) = required_bits
    GROUP BY row_index
)

SELECT row_index, basket, held_bits, held_bits | coalesce(vetoed_bits, 0) AS excluded_bits
FROM held LEFT JOIN vetoed USING (row_index)
