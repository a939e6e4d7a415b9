-- One row is a basket, with its stratum under one more control. A missing value has no row in `levels`.
SELECT baskets.*, $stratum
FROM $baskets
LEFT JOIN (
    SELECT DISTINCT $level_key AS level_key, level FROM $levels WHERE control = $control
) AS levels ON levels.level_key = $basket_key
