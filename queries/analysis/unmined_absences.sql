-- One row is an item whose absence is frequent and in $rule_literals, but was not mined.
SELECT label
FROM $run_items
WHERE list_contains($rule_literals, item_id * 2 + 1) AND known_count - count >= $min_count
    AND item_id NOT IN (SELECT item_id FROM $literals WHERE absent)
ORDER BY item_id
