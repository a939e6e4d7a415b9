-- The one row counts the distinct pairs of values of two columns, and the distinct rows of the table.
SELECT $left_index AS left_index, $right_index AS right_index, count(*) AS pair_count, CAST(sum(row_count) AS BIGINT) AS row_count
FROM (SELECT count(*) AS row_count FROM $attribute_rows GROUP BY $cells) AS value_pairs
