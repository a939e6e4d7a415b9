-- One row is a finding: the best candidate that shares at most one item with each earlier finding. Every
-- third turn is for absence. A candidate with a marker, or led by an item that has led twice, comes last.
-- So does one that repeats two columns of an earlier finding, or a column that several have used.
WITH RECURSIVE candidate_columns AS (
    SELECT rank, list(DISTINCT attribute) AS attributes
    FROM (SELECT rank, unnest(antecedent || consequent) // 2 AS item_id FROM $candidates) AS members
    JOIN $items USING (item_id)
    WHERE kind = 'value'
    GROUP BY rank
),

described AS MATERIALIZED (
    SELECT
        rank, section, item_ids, has_marker,
        CASE WHEN origin = 'substitutes' THEN antecedent || consequent ELSE antecedent END AS leads,
        coalesce(attributes, []) AS attributes
    FROM $candidates LEFT JOIN candidate_columns USING (rank)
),

picks (turn, rank, itemsets, leaders, column_sets) AS (
    SELECT 0, CAST(NULL AS BIGINT), CAST([] AS INTEGER[][]), CAST([] AS INTEGER[]), CAST([] AS VARCHAR[][])
    UNION ALL
    SELECT * FROM (
        SELECT
            turn + 1, described.rank, list_append(itemsets, item_ids), leaders || leads,
            list_append(column_sets, attributes)
        FROM picks CROSS JOIN described
        WHERE turn < $top
            AND len(list_filter(
                itemsets, LAMBDA taken: len(list_filter(taken, LAMBDA x: list_contains(item_ids, x))) > 1
            )) = 0
        ORDER BY
            has_marker,
            len(list_filter(
                column_sets, LAMBDA taken: len(list_filter(taken, LAMBDA x: list_contains(attributes, x))) > 1
            )) > 0,
            (section = 'instead') <> (turn % 3 = 2),
            len(list_filter(flatten(column_sets), LAMBDA x: list_contains(attributes, x))) // 3,
            len(list_filter(leaders, LAMBDA x: list_contains(leads, x))) > 1,
            described.rank
        LIMIT 1
    ) AS best
)

SELECT candidates.*, CAST(NULL AS DOUBLE) AS coverage FROM picks JOIN $candidates USING (rank)
