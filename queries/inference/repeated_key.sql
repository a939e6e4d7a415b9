-- The one row, if any, is the first value of a join key that is on several rows.
SELECT CAST(key_0 AS VARCHAR) AS join_key
FROM (SELECT $cells FROM $rows AS joined_rows) AS join_keys
WHERE $is_known
GROUP BY $key_columns
HAVING count(*) > 1
ORDER BY 1
LIMIT 1
