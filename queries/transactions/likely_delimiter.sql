-- The one row, if any, is the mark that many names hold, and one of those names.
SELECT mark, min(item) AS example
FROM $items
JOIN (SELECT unnest([',', ';', '|', ' ']) AS mark) AS marks ON contains(item, mark)
GROUP BY mark
HAVING 2 * count(*) >= (SELECT count(*) FROM $items)
ORDER BY mark = ' ', count(*) DESC, mark
LIMIT 1
