-- One row is a closed set, with mxs (the largest count of a frequent proper superset), mns (the smallest
-- count of a closed proper subset), and whether it can be the antecedent A or the union Z of a rule. Boost is
-- at most s(Z) / mxs(Z), and at most mns(A) / s(A).
WITH supersets AS (
    SELECT subset AS id, max(superset_count) AS mxs FROM $edges GROUP BY subset
),

subsets AS (
    SELECT superset AS id, min(subset_count) AS mns, arg_min(literal, subset_count) AS mns_literal
    FROM $edges GROUP BY superset
),

closed AS (
    SELECT
        closures.id,
        CAST(closures.count AS HUGEINT) AS count,
        coalesce(supersets.mxs, 0) AS mxs,
        subsets.mns,
        subsets.mns_literal
    FROM $closures
    LEFT JOIN supersets ON supersets.id = closures.id
    LEFT JOIN subsets ON subsets.id = closures.id
    WHERE closures.id = closures.closed_id
)

SELECT
    id,
    CAST(count AS BIGINT) AS count,
    mxs,
    mns,
    mns_literal,
    -- A → Z is confident when s(A) is at most this, and no larger Z is when s(A) exceeds the next.
    CAST(least(coalesce(count * $confidence_denominator // nullif($confidence_numerator, 0), $n), $n) AS BIGINT)
        AS max_antecedent_count,
    CAST(
        least(CAST(mxs AS HUGEINT) * $confidence_denominator // nullif($confidence_numerator, 0), $n) AS BIGINT
    ) AS min_antecedent_count,
    min_antecedent_count < max_antecedent_count
        AND count * $boost_denominator >= CAST(mxs AS HUGEINT) * $boost_numerator AS can_be_union,
    mns IS NULL OR CAST(mns AS HUGEINT) * $boost_denominator >= count * $boost_numerator AS can_be_antecedent
FROM closed
