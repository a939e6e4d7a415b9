-- One row: a rule that passes every filter. A filter that is NULL passes all.
SELECT listed.*
FROM $listed
JOIN $all_rules ON all_rules.origin = $origin AND all_rules.rule_id = listed.rule_id
WHERE ($kind IS NULL OR all_rules.kind = $kind)
    AND ($negative IS NULL OR all_rules.negative = $negative)
    AND (all_rules.significant OR NOT $significant)
    AND ($include_redundant OR NOT all_rules.redundant)
    AND list_has_all(
        CASE $side
            WHEN 'antecedent' THEN all_rules.left_items
            WHEN 'consequent' THEN all_rules.right_items
            ELSE list_concat(all_rules.left_items, all_rules.right_items)
        END,
        $items
    )
