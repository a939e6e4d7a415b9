-- One row is an antecedent and one of its minimal generators. A closed antecedent may have several, and any
-- other antecedent is its own.
SELECT nodes.node, nodes.is_closed, generators.literals
FROM (SELECT DISTINCT node, kind = 'partial' AS is_closed FROM $novel_rules) AS nodes
JOIN (
    SELECT id, closed_id AS node, true AS is_closed FROM $closures
    UNION ALL
    SELECT id, id, false FROM $closures
) AS node_generators ON node_generators.node = nodes.node AND node_generators.is_closed = nodes.is_closed
JOIN $generators ON generators.id = node_generators.id
