-- One row is a condition that scores an item, with the item's bit among the vetoes, if it has one.
SELECT * FROM $conditions LEFT JOIN $veto_bits USING (item_id) WHERE code <> item_id
