-- One row is a basket, the sort keys of the items that a rule or a partner recommends to it, and the items that
-- are excluded from its fallbacks, as held or recommended. A key is `(max_score - score) * code_limit + code`.
WITH totals AS (
    SELECT basket, item_id, min(code) AS code, CAST(sum(weight) AS BIGINT) AS weight, max(min_score) AS min_score
    FROM $matches
    GROUP BY basket, item_id
),

scored AS (
    SELECT
        totals.basket,
        totals.item_id,
        ($max_score - least(greatest(reasons.intercept + totals.weight, totals.min_score), $max_score)) * $code_limit + totals.code
            AS sort_key
    FROM totals LEFT JOIN (SELECT code, intercept FROM $reasons) AS reasons ON reasons.code = totals.code
),

by_basket AS (
    SELECT basket, list(sort_key) AS sort_keys, list(item_id) AS items FROM scored GROUP BY basket
)

SELECT
    baskets.basket,
    coalesce(by_basket.sort_keys, CAST([] AS BIGINT[])) AS sort_keys,
    list_concat(baskets.items, coalesce(by_basket.items, CAST([] AS INTEGER[]))) AS excluded,
    baskets.vetoed_words,
    CAST(
        len(baskets.items) + len(coalesce(by_basket.items, CAST([] AS INTEGER[])))
            + coalesce(list_sum(list_transform(baskets.vetoed_words, LAMBDA x: bit_count(x))), 0)
        AS INTEGER
    ) AS excluded_count
FROM $baskets LEFT JOIN by_basket ON by_basket.basket = baskets.basket
