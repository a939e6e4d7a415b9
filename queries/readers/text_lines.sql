-- Reads a text file, line by line. One row is a line that is not blank, a comment or excluded.
SELECT line FROM $file
WHERE regexp_matches(line, '[^\s,;|"]') AND NOT starts_with(line, '# ') AND NOT $is_excluded
