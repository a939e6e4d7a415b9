-- One row is a pair, in the earlier run's literals, that had no rare item and now has one, or the reverse.
-- Its count is of the earlier baskets, and NULL if the earlier run did not count it.
WITH common_items AS (
    SELECT old_id, new_id FROM $id_map
    WHERE old_id BETWEEN 1 AND $last_old_item AND (old_id <= $last_old_common_item OR new_id <= $last_common_item)
),

moved AS (
    SELECT a.old_id * 2 AS anchor, b.old_id * 2 AS partner, greatest(a.new_id, b.new_id) AS new_anchor_id
    FROM common_items AS a JOIN common_items AS b ON b.old_id < a.old_id
    WHERE (a.old_id > $last_old_common_item) <> (greatest(a.new_id, b.new_id) > $last_common_item)
),

known AS (
    SELECT anchor, partner, count FROM $pairs WHERE anchor <= (SELECT max(anchor) FROM moved)
    UNION
    SELECT literals[1], literals[2], count FROM $sets WHERE len(literals) = 2 AND NOT is_bound
)

SELECT
    moved.*,
    new_anchor_id > $last_common_item AS is_rare,
    coalesce(known.count, CASE WHEN new_anchor_id <= $last_common_item THEN 0 END) AS count
FROM moved LEFT JOIN known USING (anchor, partner)
