-- One row is a set and its count.
SELECT uncounted.literals, coalesce(uncounted.count, new_counts.count, 0) AS count
FROM $uncounted LEFT JOIN $new_counts ON new_counts.id = uncounted.id
