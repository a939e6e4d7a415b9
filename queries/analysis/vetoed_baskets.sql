-- One row is a basket, its items, and the bits of the items that are vetoed in it, or NULL if none is.
WITH vetoed AS (
    SELECT basket, list_words(bit_or(list_extract(words, word_number + 1))) AS vetoed_words FROM $matches GROUP BY basket
)

SELECT baskets.basket, baskets.items, vetoed.vetoed_words
FROM $baskets LEFT JOIN vetoed ON vetoed.basket = baskets.basket
