-- One row is a part of a stratum of the controls that are used, with the totals of its baskets.
SELECT control, level * $band_count + band AS stratum, count, line_count, pair_count
FROM $levels
WHERE control IN ($controls)
