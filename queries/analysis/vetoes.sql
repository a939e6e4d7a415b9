-- One row is a condition and the bits of the items that it vetoes, which cost a basket one row instead of dozens.
SELECT
    anchor, partner, required_items, excluded_items, is_decided_by_pair,
    list_words(bit_or(CASE WHEN word_index = word_number + 1 THEN veto_bit ELSE 0 END)) AS words
FROM $conditions JOIN $veto_bits USING (item_id)
WHERE code = item_id
GROUP BY anchor, partner, required_items, excluded_items, is_decided_by_pair
