-- One row is a stratum of the earlier run, and one that holds some of its baskets now.
SELECT DISTINCT
    old_levels.level * $old_band_count + old_levels.band AS old_group,
    levels.level * $band_count + levels.band AS new_group
FROM $old_levels
JOIN $levels
    ON levels.control = old_levels.control
    AND levels.band = old_levels.band
    AND levels.basket_date IS NOT DISTINCT FROM old_levels.basket_date
    AND levels.basket_value IS NOT DISTINCT FROM old_levels.basket_value
