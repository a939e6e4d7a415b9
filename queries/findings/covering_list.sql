-- One row is a rule of a covering list, ranked by target and step, with the cumulative coverage of its target.
SELECT
    rules.* EXCLUDE (rank, is_bundle),
    row_number() OVER (ORDER BY list_position($targets, steps.target), steps.step) AS rank,
    false AS is_bundle,
    sum(steps.added_count) OVER (PARTITION BY steps.target ORDER BY steps.step) / item_counts.count AS coverage
FROM $steps
JOIN $rules ON rules.rank = steps.rank
JOIN $item_counts ON item_counts.item_id = steps.target // 2
