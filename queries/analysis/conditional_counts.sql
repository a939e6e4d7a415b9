-- One row is an item, counted among the baskets that hold the antecedent and in which the consequent
-- is known. `rule_count` is how many of those also hold the consequent.
SELECT
    basket_lines.item,
    CAST(sum(basket_lines.weight) AS BIGINT) AS count,
    CAST(sum(
        CASE WHEN (coalesce(basket_bitmasks.bitmask, 0) & $consequent_mask) = $consequent_bits THEN basket_lines.weight ELSE 0 END
    ) AS BIGINT) AS rule_count
FROM $lines AS basket_lines
LEFT JOIN $basket_bitmasks ON basket_bitmasks.basket = basket_lines.basket AND (basket_bitmasks.bitmask & $antecedent_bits) = $antecedent_bits
WHERE (coalesce(basket_bitmasks.bitmask, 0) & $antecedent_mask) = $antecedent_bits
GROUP BY basket_lines.item
