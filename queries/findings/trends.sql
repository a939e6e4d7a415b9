-- One row is a trend as it is stored: an itemset whose lift and both confidences move one way. Benjamini–Hochberg
-- first screens all itemsets by their median test, and then corrects the weakest test over those that pass.
WITH combined AS (
    SELECT
        id,
        CASE WHEN min(z) > 0 THEN 'strengthens' WHEN max(z) < 0 THEN 'fades' END AS direction,
        list(log_p ORDER BY z)[2] AS median_log_p,
        max(log_p) AS weakest_log_p,
        CAST(floor(max(mean_time) FILTER (WHERE is_lift)) AS INTEGER) AS early_period_count
    FROM $tests
    GROUP BY id
),

parts AS (
    SELECT
        *,
        list_sum(counts) AS count,
        list_sum(expected_counts[:early_period_count]) AS early_expected,
        list_sum(expected_counts[early_period_count + 1:]) AS late_expected,
        list_sum(counts[:early_period_count]) / early_expected AS early_lift,
        list_sum(counts[early_period_count + 1:]) / late_expected AS late_lift,
        count * least(early_expected, late_expected) / (early_expected + late_expected) >= $min_part_count
            AND CASE direction
                WHEN 'strengthens' THEN late_lift >= $margin * early_lift
                WHEN 'fades' THEN early_lift >= $margin * late_lift
            END AS is_material,
        CASE WHEN is_material THEN weakest_log_p ELSE 0 END AS log_p,
        median_log_p + ln(count(*) OVER () / count(*) OVER (ORDER BY median_log_p)) AS scaled_median_log_p
    FROM $series JOIN combined USING (id)
),

screened AS (
    SELECT *, min(scaled_median_log_p) OVER (ORDER BY median_log_p DESC) AS median_log_q
    FROM parts
    QUALIFY median_log_q <= $log_alpha
),

significant AS (
    SELECT *, greatest(min(scaled_log_p) OVER (ORDER BY log_p DESC), median_log_q) AS log_q
    FROM (SELECT *, log_p + ln(count(*) OVER () / count(*) OVER (ORDER BY log_p)) AS scaled_log_p FROM screened) AS ranked
    QUALIFY log_q <= $log_alpha AND is_material
),

named AS (
    SELECT id, list(item ORDER BY item) AS items
    FROM (SELECT id, unnest(literals) // 2 AS item_id FROM $sets) AS members JOIN $items USING (item_id)
    GROUP BY id
)

SELECT
    row_number() OVER (ORDER BY log_q, log_p, id) AS trend_id,
    items, direction, count, early_lift, late_lift,
    periods[early_period_count + 1] AS late_start,
    exp(log_p) AS p_value,
    exp(log_q) AS q_value,
    $unit AS period_unit,
    periods, counts, expected_counts
FROM significant JOIN named USING (id)
