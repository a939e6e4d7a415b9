-- One row puts an item in a category.
SELECT DISTINCT $item AS item, $category AS category
FROM $rows AS mapping
WHERE $item <> '' AND $category <> ''
