-- One row says what the numbers of a text column show about the decimal sign.
SELECT
    column_index,
    count(CASE WHEN regexp_matches(raw_value, $comma_pattern) THEN 1 END)
        - count(CASE WHEN regexp_matches(raw_value, $point_pattern) THEN 1 END) AS comma_lead,
    count(CASE WHEN regexp_matches(raw_value, '^[^0-9.,]*[1-9][0-9]{2}[^0-9.,]*$') THEN 1 END) AS hundreds_count,
    min(CASE
        WHEN regexp_matches(raw_value, '^[^0-9.,]*[1-9][0-9]?[0-9]?[.,][0-9]{3}[^0-9.,]*$') THEN raw_value
    END) AS ambiguous_value
FROM $cells
WHERE column_index IN ($column_indices) AND number IS NOT NULL AND NOT is_missing
GROUP BY column_index
