-- One row is a request with the ids of its sides. Requests for one hypothesis share a hypothesis_id.
-- The weight for basket size assumes that each side takes room in the basket. For a longer side that is
-- in most baskets, or one with no item, plain independence within a stratum is nearer.
SELECT
    requests.* EXCLUDE (x, y, known, x_count, y_count),
    x.id AS x_id, y.id AS y_id, known.id AS known_id,
    x.rarest_item AS x_item, y.rarest_item AS y_item,
    x.count AS x_count, y.count AS y_count,
    ((CAST(x.id AS HUGEINT) * 2147483648 + y.id) * 2147483648 + known.id) * 4
        + 2 * CAST(is_positive AS INTEGER) + CAST(counts_absence AS INTEGER) AS hypothesis_id,
    $is_size_controlled AND coalesce(
        CASE WHEN length = 2 THEN a.count + b.count > 0 ELSE 2 * a.count <= $n AND 2 * b.count <= $n END, false
    ) AS uses_size_weight
FROM $requests
JOIN $sides AS x ON x.literals = requests.x
JOIN $sides AS y ON y.literals = requests.y
JOIN $sides AS known ON known.literals = requests.known
LEFT JOIN $item_counts AS a ON a.item_id = x.rarest_item
LEFT JOIN $item_counts AS b ON b.item_id = y.rarest_item
