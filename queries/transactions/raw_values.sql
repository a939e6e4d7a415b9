-- One row is a raw value of an item, and what became of its lines.
SELECT
    raw_value,
    $label AS label,
    count(*) AS lines,
    count(basket) AS keyed_lines,
    $returns AS return_lines,
    $zeros AS zero_lines,
    $unreadable AS unreadable,
    $rounded_key AS rounded_key
FROM $lines AS raw_lines
GROUP BY $keys
