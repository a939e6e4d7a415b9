-- One row is a member of a bundle, with its value in the baskets that hold the whole bundle. Decimals add up
-- alike in any order. A value that no decimal can hold counts as missing.
WITH basket_values AS (
    SELECT basket, item AS member_id, sum(CASE WHEN abs(line_value) < 1e18 THEN line_value END) AS line_value
    FROM $purchases
    GROUP BY basket, item
),

counted AS (
    SELECT
        members.member_id, members.length, basket_values.line_value,
        count(*) OVER (PARTITION BY basket_values.basket, members.bundle_id) AS present_count
    FROM basket_values JOIN $members ON members.member_id = basket_values.member_id
)

SELECT
    member_id,
    sum(CAST(line_value AS DECIMAL(28, 6))) AS revenue,
    CAST(count(line_value) AS BIGINT) AS value_count
FROM counted
WHERE present_count = length
GROUP BY member_id
