-- One row is a basket of a known customer, with its size band.
SELECT customer, $band AS band, size, weight, item_bitmask, items
FROM (SELECT $customer AS customer, CAST($size AS BIGINT) AS size, weight, item_bitmask, items FROM $baskets) AS sized
WHERE customer IS NOT NULL
