-- One row is a raw value of a product that a basket bought, and returned in full.
WITH returned AS (
    SELECT DISTINCT basket, nullif($product_code, '') AS name FROM $lines AS raw_lines WHERE quantity < 0
),

-- Trimming is slow, so it waits until most baskets are out of the way.
nearby AS (
    SELECT basket, product, quantity FROM $lines AS raw_lines WHERE basket IN (SELECT basket FROM returned)
),

netted AS (
    SELECT
        nearby.basket,
        nearby.product,
        count(CASE WHEN quantity > 0 THEN 1 END) AS lines,
        sum(sum(quantity)) OVER (PARTITION BY nearby.basket, returned.name) AS net
    FROM nearby
    JOIN returned ON returned.basket = nearby.basket AND returned.name = $product_code
    GROUP BY nearby.basket, nearby.product, returned.name
)

-- Fractional quantities do not cancel exactly.
SELECT basket, product, lines FROM netted WHERE net < 1e-9 AND lines > 0
