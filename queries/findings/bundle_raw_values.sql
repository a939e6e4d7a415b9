-- One row is a raw value of the source's item column, and a member of a bundle that it stands for.
SELECT raw_value, member_id
FROM (SELECT raw_value, trim(CAST(raw_value AS VARCHAR), $spaces) AS item FROM $raw_values) AS trimmed
JOIN $members ON $normalized_member = $normalized_raw_value
