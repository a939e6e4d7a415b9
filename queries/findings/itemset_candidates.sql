-- One row is a significant pair or tight set of present items, with no marker among them. Its sides `x` and
-- `y`, and its statistics, are those of its strongest rule. Ids follow the evidence, and a set precedes its parts.
WITH marker_literals AS (
    SELECT coalesce(list(item_id * 2), []) AS excluded_literals FROM $markers
),

rules AS (
    SELECT
        list_reverse_sort(antecedent || consequent) AS literals,
        list_reverse_sort(antecedent) AS x,
        list_reverse_sort(consequent) AS y,
        count, adjusted_expected, adjusted_lift, q_value,
        round(-adjusted_log_p * (len(literals) - 1), 6) AS score
    FROM (SELECT * FROM $candidates WHERE is_bundle AND length > 2 UNION ALL BY NAME SELECT * FROM $pair_rules) AS significant
    CROSS JOIN marker_literals
    WHERE NOT list_has_any(antecedent || consequent, excluded_literals)
    QUALIFY row_number() OVER (PARTITION BY literals ORDER BY rank) = 1
)

SELECT CAST(row_number() OVER (ORDER BY score DESC, literals) AS INTEGER) AS id, * EXCLUDE (score) FROM rules
