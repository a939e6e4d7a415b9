-- One row is a line of the summary, in plain words.
WITH sides AS (
    SELECT
        rank,
        list(item ORDER BY item) AS items,
        list(label ORDER BY item) AS labels,
        list_sort(list(label)) AS sorted_labels,
        array_to_string(list_sort(list(label) FILTER (WHERE is_given AND literal % 2 = 0)), ' + ')
            || coalesce(' without ' || array_to_string(
                list_sort(list(label) FILTER (WHERE is_given AND literal % 2 = 1)), ' or '
            ), '') AS given_text,
        list_sort(list(label) FILTER (WHERE NOT is_given)) AS concluded
    FROM (
        SELECT *, list_contains(antecedent, literal) AS is_given
        FROM (SELECT rank, antecedent, unnest(antecedent || consequent) AS literal FROM $chosen) AS literals
    ) AS members
    JOIN $items ON items.item_id = members.literal // 2
    GROUP BY rank
),

found AS (
    SELECT
        rank,
        section,
        CASE
            WHEN is_bundle THEN array_to_string(sorted_labels, ' + ') || ' come together'
            WHEN section = 'together' THEN given_text || ' goes with ' || array_to_string(concluded, ' + ')
            WHEN origin = 'substitutes' THEN array_to_string(labels, ' or ') || CASE
                WHEN count = 0 THEN ', never both'
                WHEN max_overlap <= 1 / 3 THEN ', seldom both'
                ELSE ', both less often than expected'
            END
            WHEN len(concluded) = 1 THEN 'with ' || given_text || ': no ' || concluded[1]
            WHEN consequent_negated THEN 'with ' || given_text || ': not all of ' || array_to_string(concluded, ', ')
            ELSE 'with ' || given_text || ': none of ' || array_to_string(concluded, ', ')
        END AS finding,
        origin, rule_id, items, count, confidence, lift, p_adjusted, adjusted_lift, q_value,
        adjusted_expected AS expected, coverage
    FROM $chosen JOIN sides USING (rank)
)

SELECT
    CAST(row_number() OVER (ORDER BY section DESC, rank) AS INTEGER) AS position,
    section, finding, origin, rule_id, items, count, confidence, lift, p_adjusted, adjusted_lift, q_value, expected,
    coverage
FROM (SELECT * FROM found UNION ALL BY NAME SELECT *, 'background' AS section FROM $background) AS lines
