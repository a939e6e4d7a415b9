-- One row is an item or a side, a stratum with its control, and the baskets of the stratum that hold it.
SELECT counts.item_id, strata.control, strata.stratum, counts.count
FROM $counts AS counts (item_id, stratum, count)
JOIN $strata ON strata.stratum = counts.stratum
WHERE counts.count > 0
