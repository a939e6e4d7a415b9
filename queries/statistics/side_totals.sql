-- One row is a side and its count, in the one stratum that there is where size is no control.
SELECT sides.id, 0 AS stratum, coalesce(sides.count, counted.count) AS count
FROM $sides LEFT JOIN $counted USING (literals)
