-- One row is an item that was bought, under its most frequent label.
WITH by_label AS (
    SELECT item, label, sum(bought_lines) AS lines
    FROM $cleaned_values
    WHERE item IS NOT NULL AND bought_lines > 0
    GROUP BY item, label
),

labelled AS (
    SELECT
        item,
        coalesce(arg_min(label, (-lines, label)), item) AS label,
        CAST(sum(lines) AS BIGINT) AS lines
    FROM by_label
    GROUP BY item
)

SELECT
    item,
    -- Two codes under one name would make a rule unreadable.
    CASE
        WHEN label <> item AND count(*) OVER (PARTITION BY label) > 1
            THEN label || ' (' || item || ')'
        ELSE label
    END AS label,
    CAST(NULL AS VARCHAR) AS attribute,
    'item' AS kind,
    lines
FROM labelled
