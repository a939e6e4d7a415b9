-- One row is a row of transactions/raw_values.sql, over the earlier and the appended lines.
SELECT
    raw_value,
    label,
    CAST(sum(lines) AS BIGINT) AS lines,
    CAST(sum(keyed_lines) AS BIGINT) AS keyed_lines,
    CAST(sum(return_lines) AS BIGINT) AS return_lines,
    CAST(sum(zero_lines) AS BIGINT) AS zero_lines,
    min(unreadable) AS unreadable,
    min(rounded_key) AS rounded_key
FROM $raw_values
GROUP BY raw_value, label
