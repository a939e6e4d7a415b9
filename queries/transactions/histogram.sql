-- One row is a narrow band of a numeric column, so that their number is bounded.
SELECT min(number) AS low, CAST(sum(row_count) AS BIGINT) AS row_count
FROM $cells
WHERE column_index = $column_index AND NOT is_missing AND number IS NOT NULL
GROUP BY $band
