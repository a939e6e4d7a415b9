-- One row is a row of raw_values.sql, with the label that the table of items gives it.
SELECT
    raw_values.raw_value,
    CAST(labels.label AS VARCHAR) AS label,
    raw_values.lines,
    raw_values.keyed_lines,
    raw_values.return_lines,
    raw_values.zero_lines,
    raw_values.unreadable,
    raw_values.rounded_key
FROM $raw_values
LEFT JOIN $labels ON labels.item_key = raw_values.raw_value
