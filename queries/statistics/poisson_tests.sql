-- One row is a hypothesis and a control, with the observed count and the mean of its Poisson test.
SELECT
    hypothesis_id, control, is_positive, length, log_family_size, count, x_total, y_total, n,
    -- Where an item stands for a side, this scales its bound to an estimate.
    tables.expected * coalesce(x_count / nullif(x_total, 0), 1) * coalesce(y_count / nullif(y_total, 0), 1) AS expected,
    CASE WHEN flips_x AND flips_y THEN n - x_total - y_total WHEN flips_x THEN y_total WHEN flips_y THEN x_total ELSE 0 END AS cell_offset,
    CASE WHEN flips_x = flips_y THEN 1 ELSE -1 END AS cell_sign,
    is_positive = (flips_x = flips_y) AS is_upper,
    cell_offset + cell_sign * count AS observed,
    greatest(cell_offset + cell_sign * tables.expected, 0)
        * CASE
            WHEN is_upper THEN CASE WHEN length = 2 THEN $positive_margin ELSE $margin END
            WHEN flips_x OR flips_y THEN 1 / $margin
            ELSE $nonempty_lift / $margin
        END AS mean
FROM $expected_counts AS tables
