-- One row adds the item that a raw value stands for: NULL if it is missing.
-- Values that look the same are one item, under the commonest that has no float suffix.
WITH trimmed AS (
    SELECT
        *,
        nullif(trim(CAST(raw_value AS VARCHAR), $spaces), '') AS trimmed_value,
        lower(trimmed_value) IN ($missing_words) AS is_missing_word
    FROM $raw_values
),

canonical AS (
    SELECT
        trimmed_value,
        first_value(trimmed_value) OVER (
            PARTITION BY $normalized ORDER BY trimmed_value LIKE '%.0', sum(lines) DESC, trimmed_value
        ) AS item
    FROM trimmed
    WHERE NOT is_missing_word
    GROUP BY trimmed_value
),

-- Once a code occurs as both 101 and 101.0, no code keeps its float suffix.
named AS (
    SELECT
        trimmed_value,
        CASE WHEN bool_or(trimmed_value = item || '.0') OVER () THEN $code ELSE item END AS item
    FROM canonical
)

SELECT
    raw_value,
    item,
    trimmed_value <> item AS is_lookalike,
    CASE WHEN is_missing_word THEN trimmed_value END AS missing_word,
    CASE WHEN lower(trim(label, $spaces)) NOT IN ($missing_words) THEN trim(label, $spaces) END AS label,
    lines,
    keyed_lines,
    return_lines,
    zero_lines,
    keyed_lines - return_lines - zero_lines AS bought_lines,
    unreadable,
    rounded_key
FROM trimmed LEFT JOIN named USING (trimmed_value)
