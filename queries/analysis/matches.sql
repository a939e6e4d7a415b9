-- One row is a basket and a condition that it meets. A condition is
-- evaluated only on the baskets that hold its two rarest items.
SELECT anchored.basket, conditions.*
FROM (
    SELECT lines.*, pairs.partner
    FROM (SELECT *, unnest(list_append(items, 0)) AS anchor FROM $baskets) AS lines
    JOIN (SELECT DISTINCT anchor, partner FROM $conditions) AS pairs ON pairs.anchor = lines.anchor
    WHERE list_contains(lines.items, CASE WHEN pairs.partner > 0 THEN pairs.partner ELSE pairs.anchor END)
        OR pairs.anchor = 0
) AS anchored
JOIN $conditions ON conditions.anchor = anchored.anchor AND conditions.partner = anchored.partner
WHERE CASE
    WHEN NOT $extra_condition THEN false
    WHEN conditions.is_decided_by_pair THEN true
    ELSE len(list_filter(conditions.required_items, LAMBDA x: NOT list_contains(anchored.items, x)))
        + len(list_filter(conditions.excluded_items, LAMBDA x: list_contains(anchored.items, x))) = 0
END
