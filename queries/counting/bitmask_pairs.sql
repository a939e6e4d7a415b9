-- One row is a rare item, an item of the item_bitmask, and the baskets that hold both,
-- as in rare_pairs.sql.
SELECT counted.basket_key * 2 AS anchor, counted.item_id * 2 AS partner, counted.count
FROM $counts AS counted
