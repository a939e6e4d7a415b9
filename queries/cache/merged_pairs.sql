-- One row is a pair of counting/rare_pairs.sql, over the earlier and the appended baskets.
WITH renumbered AS (
    SELECT greatest(a.new_id, b.new_id) * 2 AS anchor, least(a.new_id, b.new_id) * 2 AS partner, count
    FROM $outdated
    JOIN $id_map AS a ON a.old_id = outdated.anchor // 2
    JOIN $id_map AS b ON b.old_id = outdated.partner // 2
    WHERE greatest(a.new_id, b.new_id) BETWEEN $first_item AND $last_item AND count > 0
)

SELECT anchor, partner, CAST(coalesce(renumbered.count, 0) + coalesce(appended.count, 0) AS BIGINT) AS count
FROM renumbered FULL JOIN $appended USING (anchor, partner)
