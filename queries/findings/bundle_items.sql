-- One row is an item of a stored bundle, with the baskets that lack only this item.
SELECT CAST(row_number() OVER () AS INTEGER) AS member_id, *
FROM (
    SELECT
        CAST(bundle_id AS INTEGER) AS bundle_id, CAST(len(items) AS INTEGER) AS length,
        unnest(items) AS item, unnest(missed_counts) AS missed_count
    FROM $bundles
) AS members
