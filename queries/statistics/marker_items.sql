-- One row is a frequent item that mostly follows one control, such as a fee or a channel's marker: the
-- control's levels explain at least a share of its variance, far beyond chance.
WITH levels AS (
    SELECT control, stratum // $band_count AS level, sum(basket_count) AS basket_count FROM $strata GROUP BY ALL
),

cells AS (
    SELECT item_id, stratum // $band_count AS level, sum(count) AS count FROM $item_counts GROUP BY ALL
),

fits AS (
    SELECT
        item_id, control, frequent_items.count,
        frequent_items.count / $n AS support,
        (sum(CAST(1e6 * cells.count * cells.count / basket_count AS BIGINT)) / 1e6 / $n - support ** 2)
            / (support * (1 - support)) AS explained_share,
        arg_max(level, (cells.count / basket_count, level)) = control AS follows_missing_value
    FROM cells JOIN levels USING (level) JOIN $frequent_items USING (item_id)
    WHERE frequent_items.count < $n
    GROUP BY item_id, control, frequent_items.count
)

SELECT item_id, count, $control_names[control + 1] AS control, follows_missing_value
FROM fits JOIN (SELECT control, count(*) AS level_count FROM levels GROUP BY control) AS controls USING (control)
WHERE explained_share >= $min_explained_share + (2 * level_count + 30) / $n
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY explained_share DESC, fits.control) = 1
