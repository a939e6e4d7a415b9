-- The one row lists the items that can be fallbacks, the most popular first, in parallel lists.
WITH popular AS (
    SELECT ($max_score - intercept) * $code_limit + code AS sort_key, item_id, word_index, veto_bit
    FROM $reasons LEFT JOIN $veto_bits USING (item_id)
    WHERE origin = 'popular' AND partner_id IS NULL
)

SELECT
    CAST(range(1, count(*) + 1) AS INTEGER[]) AS indices,
    list(sort_key ORDER BY sort_key) AS sort_keys,
    list(item_id ORDER BY sort_key) AS items,
    list(coalesce(word_index, 1) ORDER BY sort_key) AS word_indices,
    list(coalesce(veto_bit, 0) ORDER BY sort_key) AS veto_bits
FROM popular
