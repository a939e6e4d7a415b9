-- One row is a rule of any method, by name, with its measures.
-- It is read by its shortest generator. `generator` and `conclusion` are the literals of its two sides.
WITH rules AS (
    SELECT * FROM $rules
),

readings AS (
    SELECT
        readings.id,
        list_sort(list({
            'length': len(readings.literals),
            'text': text,
            'items': items,
            'items_absent': items_absent,
            'literals': readings.literals
        })) AS readings
    FROM (SELECT id, unnest(generators) AS literals FROM rules) AS readings
    JOIN $phrases ON phrases.literals = readings.literals
    GROUP BY readings.id
)

SELECT
    rules.* EXCLUDE (antecedent, consequent, generators),
    x.items AS antecedent,
    x.items_absent AS antecedent_absent,
    y.items AS consequent,
    y.items_absent AS consequent_absent,
    list_transform(readings, LAMBDA w: {'items': w.items, 'items_absent': w.items_absent}) AS generators,
    readings[1].literals AS generator,
    rules.consequent AS conclusion,
    ltrim(concat(
        CASE
            WHEN NOT antecedent_negated THEN readings[1].text
            WHEN len(x.items) = 1 THEN '¬' || x.text
            ELSE '¬(' || x.text || ')'
        END,
        CASE WHEN kind = 'cpir' THEN ' ⇒ ' ELSE ' → ' END,
        CASE
            WHEN NOT consequent_negated THEN y.text
            WHEN len(y.items) = 1 THEN '¬' || y.text
            ELSE '¬(' || y.text || ')'
        END
    )) AS rule,
    exp(log_p) AS p_value,
    log_p / ln(10) AS log10_p,
    exp(least(log_p + log_tests, 0)) AS p_adjusted
FROM rules
JOIN readings ON readings.id = rules.id
JOIN $phrases AS x ON x.literals = rules.antecedent
JOIN $phrases AS y ON y.literals = rules.consequent
