-- One row is a day or a value of one control, and a size band, with the totals of their baskets.
SELECT
    $control AS control,
    basket_date,
    basket_value,
    band,
    CAST(sum(weight) AS BIGINT) AS count,
    CAST(sum(weight * size) AS BIGINT) AS line_count,
    CAST(sum(weight * size * (size - 1)) AS BIGINT) AS pair_count
FROM (
    SELECT basket_date, basket_value, $band AS band, size, weight
    FROM (
        SELECT CAST($date AS DATE) AS basket_date, CAST($value AS VARCHAR) AS basket_value, CAST($size AS BIGINT) AS size, weight
        FROM $baskets
    ) AS sized
) AS banded
GROUP BY basket_date, basket_value, band
