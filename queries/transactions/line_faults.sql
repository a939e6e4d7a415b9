-- The one row holds the evidence, from every line, that a role or a value was misread.
WITH by_label AS (
    SELECT item, sum(lines) AS lines
    FROM $cleaned_values
    WHERE item IS NOT NULL AND label IS NOT NULL
    GROUP BY item, label
),

by_item AS (SELECT max(lines) AS usual_lines, sum(lines) AS lines FROM by_label GROUP BY item)

SELECT
    min(unreadable) AS unreadable_quantity,
    min(rounded_key) AS rounded_key,
    min(item) FILTER (WHERE regexp_matches(item, $rounded_pattern)) AS rounded_item,
    -- The share of labelled lines that have their item's most frequent label.
    (SELECT sum(usual_lines) / sum(lines) FROM by_item) AS usual_label_share,
    list_sort(list(DISTINCT missing_word) FILTER (WHERE missing_word IS NOT NULL)) AS missing_words,
    min(item) FILTER (WHERE lower(item) IN ($placeholders)) AS placeholder
FROM $cleaned_values
