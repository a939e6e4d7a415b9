-- One row is a target, a literal that a consequent may hold, with its representative.
SELECT literals.literal, coalesce(equivalent_items.representative, literals.literal) AS representative
FROM $literals LEFT JOIN $equivalent_items ON equivalent_items.literal = literals.literal
WHERE $is_target
