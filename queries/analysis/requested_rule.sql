-- The one row is the rule to explain, in the columns that rules/measures.sql reads.
SELECT *, 'requested' AS kind, [$antecedent] AS generators, $consequent AS consequent FROM $contingency_table
