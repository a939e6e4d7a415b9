-- One row is a range that holds at least one row.
SELECT ranges.column_index, ranges.item, CAST(sum(cells.row_count) AS BIGINT) AS row_count
FROM $cells
JOIN $ranges
    ON ranges.column_index = cells.column_index AND cells.number >= ranges.low AND cells.number < ranges.high
WHERE NOT cells.is_missing
GROUP BY ranges.column_index, ranges.item
