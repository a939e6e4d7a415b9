-- One row is a set of literals that is stored by name.
SELECT unnest(generators || [antecedent, consequent]) AS literals FROM $tested
UNION ALL
SELECT literals FROM $itemsets_of_interest
