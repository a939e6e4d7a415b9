-- One row is a basket and the sorted keys of its best items: those that were scored for it, and popular ones.
WITH candidates AS (
    SELECT
        scored_baskets.basket,
        scored_baskets.sort_keys AS scored_keys,
        fallbacks.sort_keys AS popular_keys,
        list_filter(fallbacks.indices, LAMBDA i: CASE
            WHEN (list_extract(vetoed_words, list_extract(word_indices, i)) & list_extract(veto_bits, i)) <> 0 THEN false
            ELSE NOT list_contains(scored_baskets.excluded, list_extract(fallbacks.items, i))
        END) AS fallback_indices
    FROM $scored_baskets JOIN $fallbacks ON fallbacks.excluded_count = scored_baskets.excluded_count
),

merged AS (
    SELECT
        basket,
        list_sort(list_concat(scored_keys, list_transform($first_fallbacks, LAMBDA i: list_extract(popular_keys, i)))) AS sort_keys
    FROM candidates
)

SELECT basket, $first_keys AS sort_keys FROM merged
