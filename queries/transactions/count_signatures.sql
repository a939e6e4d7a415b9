-- One row summarises the frequencies of a column's values. Columns that determine each other have equal summaries.
SELECT column_index, count(*) AS value_count, min(row_count) AS min_row_count, max(row_count) AS max_row_count
FROM $cells
WHERE column_index IN ($column_indices)
GROUP BY column_index
