-- One row is a candidate with an id, and the prefix-tree leaf that counts its positive form.
SELECT
    CAST($first_id + row_number() OVER () AS INTEGER) AS id,
    candidates.*,
    CAST(candidates.prefix_node AS BIGINT) * $stride + literals.positive_literal AS leaf,
    literals.positive_literal
FROM $candidates
JOIN $literals ON literals.literal = candidates.literal
