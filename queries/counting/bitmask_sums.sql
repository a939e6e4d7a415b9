-- One row is a key, and the baskets with that key that hold each item of the item_bitmask. One sum counts
-- several items: `$lanes` keeps bits so far apart that their counts cannot run into each other.
SELECT basket_key, CAST(sum(spread.word) AS BIGINT) AS word
FROM (
    SELECT $keys AS basket_key, masked.word AS word
    FROM (SELECT *, ((item_bitmask >> word_number) & $lanes) * $weight AS word FROM $baskets) AS masked
) AS spread
WHERE basket_key BETWEEN $first_key AND $last_key
GROUP BY basket_key
