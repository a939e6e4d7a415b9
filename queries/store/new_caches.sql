-- One row of sqlmine_store.caches: a cache, in the order of their last use.
SELECT generate_subscripts(descriptions, 1) AS position, unnest(descriptions) AS description
FROM (SELECT $descriptions AS descriptions) AS listed
