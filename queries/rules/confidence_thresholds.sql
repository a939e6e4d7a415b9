-- One row is a confidence threshold, and the number of item pairs that reach it and lie four standard
-- deviations above their expected count. `base_rate` is the mean support of the negations or, without any, of
-- the items.
WITH strong_pairs AS (
    SELECT
        extensions.count / a.count AS confidence,
        least(a.literal, b.literal) AS x,
        greatest(a.literal, b.literal) AS y
    FROM $generator_extensions AS extensions
    JOIN $literals AS a ON a.literal = extensions.source
    JOIN $literals AS b ON b.literal = extensions.literal
    WHERE extensions.size = 1 AND NOT a.absent AND NOT b.absent
        AND extensions.literal IN (SELECT representative FROM $targets)
        AND extensions.count >= a.count / $n * b.count * $chance_lift
            + 4 * sqrt(a.count / $n * b.count * $chance_lift)
)

SELECT
    thresholds.percent,
    count(DISTINCT (x, y)) FILTER (WHERE x IS NOT NULL) AS pairs,
    (SELECT coalesce(avg(count) FILTER (WHERE absent), avg(count), 0) / $n FROM $literals) AS base_rate
FROM (SELECT unnest($percents) AS percent) AS thresholds
LEFT JOIN strong_pairs ON strong_pairs.confidence * 100 >= thresholds.percent
GROUP BY thresholds.percent
ORDER BY thresholds.percent DESC
