-- One row is a combination of the rule's items, and the baskets that have it.
SELECT bitmask, CAST(sum(weight) AS BIGINT) AS count FROM $basket_bitmasks GROUP BY bitmask
