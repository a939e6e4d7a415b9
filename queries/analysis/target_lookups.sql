-- One row is an item that can be recommended. For each value of each chunk of a basket's bits, it lists the
-- summed weight and the least code of the partners in that chunk.
WITH targets AS (
    SELECT item_id, any_value(intercept) AS intercept, min(code) FILTER (WHERE origin = 'popular' AND partner_id IS NULL) AS popular_code
    FROM $reasons
    GROUP BY item_id
),

entries AS (
    SELECT
        targets.item_id, entry_index,
        CAST(coalesce(sum(weight), 0) AS BIGINT) AS weight, coalesce(min(code), $code_limit) AS code
    FROM targets
    CROSS JOIN range($chunk_count * $chunk_values) AS entries (entry_index)
    LEFT JOIN (
        SELECT *, (bit_count(required_bits - 1) // $chunk_bits) AS chunk FROM $condition_masks WHERE weight > 0
    ) AS partners
        ON partners.item_id = targets.item_id
        AND chunk = entry_index // $chunk_values
        AND ((required_bits >> (chunk * $chunk_bits)) & entry_index & ($chunk_values - 1)) <> 0
    GROUP BY targets.item_id, entry_index
)

SELECT
    item_id, CAST(1 AS BIGINT) << (item_id - 1) AS target_bit, intercept, popular_code,
    list(weight ORDER BY entry_index) AS weights, list(code ORDER BY entry_index) AS codes
FROM entries JOIN targets USING (item_id)
GROUP BY item_id, intercept, popular_code
