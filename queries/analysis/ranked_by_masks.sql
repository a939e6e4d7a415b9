-- One row is a basket and the sorted keys of its best items. The partners' terms are looked up by chunks of
-- the basket's bits, so only the rules' terms, which match far less often, need grouping.
WITH fired AS (
    SELECT row_index, item_id, min(code) AS code, max(min_score) AS min_score
    FROM $masked_baskets
    JOIN (SELECT * FROM $condition_masks WHERE code <> item_id AND (weight = 0 OR min_score > 0)) AS terms
        ON (held_bits & tested_bits) = required_bits
    GROUP BY row_index, item_id
),

candidates AS (
    SELECT row_index, item_id, intercept + $weight AS score, least(popular_code, $codes) AS code
    FROM (SELECT row_index, excluded_bits, $entry_indices FROM $masked_baskets) AS baskets
    JOIN $target_lookups ON (excluded_bits & target_bit) = 0
),

scored AS (
    SELECT row_index, greatest(score, min_score) AS score, least(candidates.code, fired.code) AS code
    FROM candidates LEFT JOIN fired USING (row_index, item_id)
),

by_basket AS (
    SELECT row_index, min(($max_score - least(score, $max_score)) * $code_limit + code, $top) AS sort_keys
    FROM scored
    WHERE code < $code_limit
    GROUP BY row_index
)

SELECT basket, sort_keys FROM by_basket JOIN $masked_baskets USING (row_index)
