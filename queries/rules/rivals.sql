-- One row is a rule and the antecedent of a rival: an immediate subset of the rule's antecedent or, with
-- `$all_subsets`, any proper subset.
WITH RECURSIVE rivals (id, rival) AS (
    SELECT candidate_rules.id, edges.subset
    FROM $edges JOIN $candidate_rules ON edges.superset = candidate_rules.node
    UNION
    SELECT rivals.id, edges.subset
    FROM $edges JOIN rivals ON edges.superset = rivals.rival
    WHERE $all_subsets
)

SELECT id, rival FROM rivals
