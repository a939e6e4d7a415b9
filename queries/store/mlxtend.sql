-- One row: a rule, under mlxtend's column names.
-- That shape has no column for absence, so here alone it is a prefix of the name.
WITH shares AS (
    SELECT
        *,
        CASE WHEN $use_labels THEN generator_labels[1] ELSE generators[1] END AS generator,
        CASE WHEN $use_labels THEN consequent_labels ELSE consequent END AS present,
        CASE WHEN $use_labels THEN consequent_absent_labels ELSE consequent_absent END AS absent,
        antecedent_count / $n AS left_share,
        consequent_count / $n AS right_share,
        greatest(support * (1 - left_share), left_share * (right_share - support)) AS zhang_scale
    FROM $rules
)

SELECT
    list_concat(generator.items, list_transform(generator.items_absent, lambda x: '¬' || x))
        AS antecedents,
    list_concat(present, list_transform(absent, lambda x: '¬' || x)) AS consequents,
    left_share AS "antecedent support",
    right_share AS "consequent support",
    support,
    confidence,
    lift,
    1::DOUBLE AS representativity,
    leverage,
    conviction,
    coalesce(leverage / nullif(zhang_scale, 0), 0) AS zhangs_metric,
    count / (antecedent_count + consequent_count - count) AS jaccard,
    coalesce((confidence - right_share) / nullif(1 - right_share, 0), 0) AS certainty,
    (confidence + count / consequent_count) / 2 AS kulczynski
FROM shares
ORDER BY rule_id
