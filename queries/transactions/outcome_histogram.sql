-- One row is a narrow band of a numeric column, and the rows in it that have one combination of outcomes.
SELECT min(number) AS low, CAST(sum(weight) AS BIGINT) AS row_count, $keys
FROM (
    SELECT cells.number, attribute_rows.weight, $aliased_keys
    FROM $attribute_rows
    JOIN $cells ON cells.raw_value = CAST($cell AS VARCHAR)
    WHERE cells.column_index = $column_index AND NOT cells.is_missing AND cells.number IS NOT NULL
) AS classified
GROUP BY $keys
