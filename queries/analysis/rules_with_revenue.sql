-- One row is a listed rule with its revenue. With a
-- $sign of 0, the listing keeps its order.
SELECT matching.*, coalesce(set_revenue.revenue, 0) AS revenue
FROM $matching
JOIN $revenue_rules ON revenue_rules.rule_id = matching.rule_id
LEFT JOIN $set_revenue ON set_revenue.id = revenue_rules.id
WHERE $min_revenue IS NULL OR coalesce(set_revenue.revenue, 0) >= $min_revenue
ORDER BY $sign * coalesce(set_revenue.revenue, 0), matching.rowid
