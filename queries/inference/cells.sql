-- One row is a value of the column at `column_index`.
SELECT
    column_index,
    raw_value,
    row_count,
    $is_missing AS is_missing,
    CASE WHEN abs($number) < 1e300 THEN $number END AS number
FROM $counts
