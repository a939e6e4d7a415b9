-- One row is a row of a one-hot source, and the ids of its nonzero columns.
SELECT coalesce(nonzero.listed, CAST([] AS INTEGER[])) AS listed, numbered.* EXCLUDE (row_index)
FROM (SELECT row_number() OVER () - 1 AS row_index, $outputs FROM $rows AS source_rows) AS numbered
LEFT JOIN (SELECT row_index, list(item_id) AS listed FROM $nonzero_indices GROUP BY row_index) AS nonzero USING (row_index)
