-- One row sums up the known values of a column.
SELECT
    column_index,
    CAST(sum(row_count) AS BIGINT) AS row_count,
    count(*) AS distinct_count,
    count(CASE WHEN lower(trim(raw_value)) IN ($flag_words) THEN 1 END) AS flag_count,
    CAST(sum(CASE WHEN lower(trim(raw_value)) IN ($flag_words) THEN row_count ELSE 0 END) AS BIGINT)
        AS flag_row_count,
    -- A leading zero marks a code.
    count(CASE WHEN NOT regexp_matches(raw_value, '^ *0[0-9]') THEN number END) AS number_count,
    count(CASE WHEN number = floor(number) THEN 1 END) AS integer_count,
    count(CASE WHEN regexp_matches(raw_value, '^[A-Za-z0-9 #_./-]*[0-9][A-Za-z0-9 _./-]*$') THEN 1 END)
        AS code_count,
    count(CASE WHEN number IS NULL AND regexp_matches(raw_value, '[;|,]') THEN 1 END) AS delimited_count,
    coalesce(min(number), 0) AS low,
    coalesce(max(number), 0) AS high
FROM $cells
WHERE NOT is_missing
GROUP BY column_index
