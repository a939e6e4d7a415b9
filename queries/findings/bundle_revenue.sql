-- One row is a row of $bundles with its revenue. A missing item is worth its mean value in the complete baskets.
WITH totals AS (
    SELECT
        bundle_id,
        round(list_sum(list(revenue ORDER BY item)), 6) AS revenue,
        round(list_sum(list(missed_count * revenue / value_count ORDER BY item)), 6) AS missed_revenue
    FROM $members JOIN $member_values USING (member_id)
    GROUP BY bundle_id
)

SELECT bundles.* REPLACE (totals.revenue AS revenue, totals.missed_revenue AS missed_revenue)
FROM $bundles LEFT JOIN totals USING (bundle_id)
