-- One row is a cached set, in this run's item ids, with its rows: a set can be cached twice, or with a bound too.
SELECT
    CAST(row_number() OVER () AS INTEGER) AS id,
    CAST(list_reverse_sort(list_transform(literals, LAMBDA x: new_ids[x // 2 + 1] * 2 + x % 2)) AS INTEGER[]) AS literals,
    is_bound,
    counts
FROM (
    SELECT literals, bool_and(is_bound) AS is_bound, list({'group_number': group_number, 'count': count}) AS counts
    FROM $outdated
    GROUP BY literals
) AS distinct_sets
CROSS JOIN (SELECT list(new_id ORDER BY old_id) AS new_ids FROM $id_map) AS dense_map
