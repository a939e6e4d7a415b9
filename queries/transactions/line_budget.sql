-- The one row says how many lines go into baskets, and how much memory there is.
SELECT
    coalesce(sum(lines) FILTER (WHERE item_id > 0), 0) AS kept_lines,
    parse_formatted_bytes(current_setting('memory_limit')) AS memory_bytes
FROM $item_ids
