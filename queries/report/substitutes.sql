-- One row: a pair of substitutes, by descending Poisson deviance, which favours a large and clear deficit.
WITH pairs AS (
    -- A run in format 1 has no adjusted_expected.
    SELECT
        [item_a, item_b] AS items,
        count,
        coalesce(adjusted_expected, least(expected, expected_by_size)) AS expected,
        companions
    FROM $substitutes
)

SELECT *, expected - count + count * ln(greatest(count, 1) / expected) AS deviance
FROM pairs
ORDER BY deviance DESC, items
