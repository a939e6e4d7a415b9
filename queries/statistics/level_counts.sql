-- One row is a control, with the number of its levels and the last of them.
SELECT control, count(DISTINCT level) AS level_count, max(level) AS last_level
FROM $levels
GROUP BY control
ORDER BY control
