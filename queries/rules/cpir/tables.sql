-- One row is a split with its contingency table.
SELECT
    cells.antecedent,
    cells.consequent,
    cells.literals,
    union_set.count,
    x.count AS antecedent_count,
    y.count AS consequent_count,
    known.count AS n
FROM $cells
JOIN $counted AS union_set ON union_set.literals = cells.literals
JOIN $counted AS x ON x.literals = cells.known_antecedent
JOIN $counted AS y ON y.literals = cells.known_consequent
JOIN $counted AS known ON known.literals = cells.known
WHERE known.count > 0
