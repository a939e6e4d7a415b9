-- One row is a condition, as bits. A basket meets it if its `tested_bits` equal `required_bits`.
WITH masks AS (
    SELECT
        item_id, code, weight, min_score,
        CAST(1 AS BIGINT) << (item_id - 1) AS target_bit,
        list_transform(
            [list_filter([anchor, partner] || required_items, LAMBDA x: x > 0), list_append(excluded_items, item_id)],
            LAMBDA ids: coalesce(list_bit_or(list_transform(ids, LAMBDA x: CAST(1 AS BIGINT) << (x - 1))), 0)
        ) AS bits
    FROM $conditions
)

SELECT item_id, code, weight, min_score, target_bit, bits[1] AS required_bits, bits[1] | bits[2] AS tested_bits
FROM masks
WHERE (bits[1] & bits[2]) = 0
