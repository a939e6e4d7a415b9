-- One row is a split, and the four sets whose counts give its contingency table among the baskets in which
-- its items are known.
SELECT
    antecedent,
    consequent,
    list_reverse_sort(antecedent || consequent) AS literals,
    list_reverse_sort(antecedent || known) AS known_antecedent,
    list_reverse_sort(consequent || known) AS known_consequent,
    list_reverse_sort(known) AS known
FROM $splits
