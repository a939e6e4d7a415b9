-- One row is a set that is requested for and has not been counted. A pair with a rare item has its
-- count from rare_pairs, where a likely pair that is missing never occurs.
WITH uncached AS (
    SELECT DISTINCT requested.literals
    FROM $sets AS requested
    ANTI JOIN $counted ON counted.literals = requested.literals
),

pairs AS (
    SELECT
        literals,
        CASE WHEN len(literals) = 2 THEN literals[1] END AS anchor,
        CASE WHEN len(literals) = 2 THEN literals[2] END AS partner
    FROM uncached
)

SELECT
    CAST(row_number() OVER () AS INTEGER) AS id,
    pairs.literals,
    coalesce(
        rare_pairs.count,
        CASE WHEN a.item_id > $last_common_item AND a.item_id <= $last_paired_item
            AND a.count * b.count >= $n THEN 0 END
    ) AS count
FROM pairs
LEFT JOIN $rare_pairs ON rare_pairs.anchor = pairs.anchor AND rare_pairs.partner = pairs.partner
LEFT JOIN $item_counts AS a ON a.item_id * 2 = pairs.anchor
LEFT JOIN $item_counts AS b ON b.item_id * 2 = pairs.partner
