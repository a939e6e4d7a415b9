-- Reads a run's pairs of items. One row: an item and one of its strongest partners.
SELECT
    item, -- The item
    label, -- Its label
    other_item, -- The partner
    other_label, -- The partner's label
    count, -- Baskets that hold both
    confidence, -- The share of the item's baskets that hold the partner
    lift, -- count over the count expected under independence
    adjusted_lift, -- count over the count expected under the controls; NULL if an item is below the support
    q_value, -- The false discovery rate of the adjusted test; NULL for a pair that was not tested
    explained_by, -- The control under which a pair that passes Fisher's test is not significant
    relation, -- complement or substitute where that is significant, and otherwise NULL
    rank -- From 1 for each item: complements, other partners, then substitutes, each strongest first
FROM sqlmine_store.item_pairs
WHERE run_id = $run
ORDER BY item, rank
