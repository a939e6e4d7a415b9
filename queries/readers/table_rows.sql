-- Reads a delimited file. One row is a row that is not a repeated header or a footer. A row of
-- separators alone is kept only where it is a basket without items.
SELECT *
FROM $file
WHERE (coalesce(NULL, $cells) IS NOT NULL OR coalesce(trim($first) <> '', $keep_blank_rows))
    AND NOT coalesce($is_header_or_footer, FALSE)
