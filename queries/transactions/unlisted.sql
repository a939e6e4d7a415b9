-- One row is an entry of a list. An empty list gives one blank entry, so
-- that its basket still counts. A NULL list is unknown, and is no basket.
SELECT basket, coalesce(raw_value, '') AS raw_value, $basket_columns
FROM (
    SELECT
        CASE WHEN raw_values IS NOT NULL THEN basket END AS basket,
        unnest(CASE WHEN len(raw_values) > 0 THEN raw_values ELSE [''] END) AS raw_value,
        $basket_columns
    FROM $listed AS listed_baskets
) AS entries
