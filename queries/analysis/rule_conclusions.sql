-- One row is a literal that a stored rule
-- concludes from an antecedent: an item to recommend, or an absence that vetoes one.
WITH known AS (
    SELECT items.item_id, run_items.* EXCLUDE (item_id) FROM $run_items JOIN $items USING (item)
),

-- "Not all of X" fires on the absence of any one. "Not all of Y" vetoes no item in particular.
directed_rules AS (
    SELECT
        origin, rule_id, rule, confidence, significant,
        unnest(
            CASE WHEN antecedent_negated THEN list_transform(antecedent, LAMBDA x: [x + 1]) ELSE [antecedent] END
        ) AS antecedent,
        CASE WHEN consequent_negated THEN [consequent[1] + 1] ELSE consequent END AS consequent
    FROM $rule_literals
    WHERE NOT consequent_negated OR len(consequent) = 1
),

exclusions AS (
    SELECT item_a AS item, item_b AS other_item FROM $substitutes
    UNION ALL
    SELECT item_b, item_a FROM $substitutes
    UNION ALL
    SELECT a.item, b.item
    FROM known AS a JOIN known AS b ON b.attribute = a.attribute
    WHERE a.kind = 'value' AND b.kind = 'value' AND b.count >= $min_count
)

SELECT origin, rule_id, rule, confidence, significant, antecedent, literal
FROM (SELECT *, unnest(consequent) AS literal FROM directed_rules) AS concluded
JOIN known ON known.item_id = concluded.literal // 2
-- A veto must halve the item's chance, and rest on something in the basket: on sparse data, rules
-- from absences alone would veto thousands of items in every basket.
WHERE literal % 2 = 0 OR (
    significant
    AND 2 * (1 - confidence) <= known.count / known.known_count
    AND list_bool_or(list_transform(antecedent, LAMBDA x: x % 2 = 0))
)
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, [present.item_id * 2], other.item_id * 2 + 1
FROM exclusions
JOIN known AS present ON present.item = exclusions.item
JOIN known AS other ON other.item = exclusions.other_item
