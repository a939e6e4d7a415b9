-- One row is an item that is not ignored, numbered from the most common.
WITH numbered AS (
    SELECT
        CAST(row_number() OVER (ORDER BY lines DESC, item, attribute) AS INTEGER) AS item_id,
        item,
        label,
        attribute,
        kind
    FROM $named
    WHERE NOT list_contains(CAST($ignored AS VARCHAR[]), item)
)

SELECT numbered.*, markers.item_id AS unknown_id
FROM numbered
LEFT JOIN numbered AS markers
    ON markers.kind = 'unknown' AND markers.attribute = numbered.attribute
ORDER BY numbered.item_id
