-- The one row counts each line under the first fault that it has.
SELECT
    coalesce(sum(lines), 0) AS lines,
    coalesce(sum(lines - keyed_lines), 0) AS without_basket,
    coalesce(sum(keyed_lines) FILTER (WHERE item IS NULL), 0) AS without_item,
    coalesce(sum(zero_lines) FILTER (WHERE item IS NOT NULL), 0) AS zeros,
    coalesce(sum(return_lines) FILTER (WHERE item IS NOT NULL), 0) AS returns,
    coalesce(sum(keyed_lines) FILTER (WHERE is_lookalike), 0) AS lookalikes
FROM $cleaned_values
