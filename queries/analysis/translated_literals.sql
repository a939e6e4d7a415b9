-- One row is a literal by the run's item ids, and the same literal by the ids of $items.
SELECT literal, items.item_id * 2 + literal % 2 AS translated_literal
FROM (SELECT unnest($literals) AS literal) AS literals
JOIN $run_items ON run_items.item_id = literal // 2
JOIN $items ON items.item = run_items.item
