-- The one row says whether the map is one-to-one and, unless $may_reorder, the identity.
SELECT
    count(*) = count(DISTINCT old_id) AND count(*) = count(DISTINCT new_id)
    AND ($may_reorder OR bool_and(old_id = new_id)) AS is_valid
FROM $id_map
