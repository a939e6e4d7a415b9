-- One row is an item that some condition vetoes, and its bit in a list of words.
SELECT item_id, CAST(position // $word_bits + 1 AS INTEGER) AS word_index, CAST(1 AS BIGINT) << (position % $word_bits) AS veto_bit
FROM (
    SELECT item_id, row_number() OVER (ORDER BY item_id) - 1 AS position FROM $conditions WHERE code = item_id GROUP BY item_id
) AS vetoed
