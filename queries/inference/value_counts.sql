-- One row is a value, as it is spelt there.
SELECT
    $column_index AS column_index,
    CAST($cell AS VARCHAR) AS raw_value,
    CAST(sum(weight) AS BIGINT) AS row_count
FROM $rows AS weighted_rows
GROUP BY $cell
