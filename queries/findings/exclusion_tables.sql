-- One row is a negative pair, with the 2×2 table of a ⇒ ¬b for Fisher's test.
SELECT * EXCLUDE (count), count AS pair_count, count_a - count AS count, count_a AS antecedent_count, n - count_b AS consequent_count
FROM $pairs
