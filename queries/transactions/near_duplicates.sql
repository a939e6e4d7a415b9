-- The one row, if any, is the commonest two that differ only in case or a full stop.
SELECT min(item), max(item)
FROM $items
GROUP BY attribute, lower(rtrim(item, '.'))
HAVING min(item) <> max(item)
ORDER BY min(item_id)
LIMIT 1
