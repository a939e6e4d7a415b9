-- One row is a row of a sampled basket. Baskets are sampled whole, from the entire source.
SELECT *
FROM (SELECT $basket AS basket, $cells FROM $rows AS source_rows) AS keyed_rows
WHERE basket IS NOT NULL AND $is_sampled
