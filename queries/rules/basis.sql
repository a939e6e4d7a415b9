-- One row is a rule A → Z∖A of the basis B* that passes the upper bounds on boost. In B*, neither a smaller
-- antecedent nor a larger consequent is confident. `boost` is s(Z) / mxs(Z), which boost.sql may lower.
WITH basis AS (
    SELECT
        pair.union_id,
        pair.antecedent,
        union_set.count,
        antecedent.count AS antecedent_count,
        union_set.mxs,
        antecedent.mns,
        antecedent.mns_literal
    FROM $confident_pairs AS pair
    JOIN $bounds AS antecedent ON antecedent.id = pair.antecedent
    JOIN $bounds AS union_set ON union_set.id = pair.union_id
    WHERE antecedent.can_be_antecedent
        AND (antecedent.mns IS NULL OR antecedent.mns > union_set.max_antecedent_count)
        AND antecedent.count > union_set.min_antecedent_count
),

-- If removing literal x from A gives A', the rival A' → Y has a count of at least s(Z - x). That bounds boost
-- without a search. The x that gives mns(A) is tried first, and pruned_rules tries the others.
unpruned_rules AS (
    SELECT
        basis.*,
        count / antecedent_count / ($boost_numerator / $boost_denominator - 1e-9) AS max_rival_confidence
    FROM basis
    LEFT JOIN $edges AS z
        ON z.superset = basis.union_id AND z.literal = basis.mns_literal AND z.adds_one_literal
    WHERE $boost_numerator = 0 OR z.subset_count IS NULL OR z.subset_count / basis.mns <= max_rival_confidence
),

pruned_rules AS (
    SELECT unpruned_rules.union_id, unpruned_rules.antecedent
    FROM unpruned_rules
    JOIN $edges AS a ON a.superset = unpruned_rules.antecedent
    JOIN $edges AS z ON z.superset = unpruned_rules.union_id AND z.literal = a.literal AND z.adds_one_literal
    WHERE $boost_numerator > 0 AND z.subset_count / a.subset_count > unpruned_rules.max_rival_confidence
)

SELECT
    'partial' AS kind,
    rules.antecedent AS node,
    list_filter(z.literals, LAMBDA x: NOT list_contains(a.literals, x)) AS consequent,
    rules.count,
    rules.antecedent_count,
    rules.count / rules.mxs AS boost
FROM (SELECT * FROM unpruned_rules ANTI JOIN pruned_rules USING (union_id, antecedent)) AS rules
JOIN $closures AS z ON z.id = rules.union_id
JOIN $closures AS a ON a.id = rules.antecedent
