-- The one row has the last item that the bitmaps need, and whether any is negated.
SELECT max(literal) // 2 AS last_item, bool_or(literal % 2 = 1) AS negated FROM $bitmap_index
