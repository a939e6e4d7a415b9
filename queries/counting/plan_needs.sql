-- One row is a family of bitmaps that the plan uses, and
-- whether a bitmap is yet to be built.
SELECT plan.bitmap_id >= $stride AS is_projected, bool_or(built.bitmap_id IS NULL) AS lacks_bitmaps
FROM $plan LEFT JOIN $built ON built.bitmap_id = plan.bitmap_id
GROUP BY is_projected
