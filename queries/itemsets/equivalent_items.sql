-- One row is a literal that occurs in exactly the same baskets as another, with the representative of their
-- equivalence class. Only the representative is searched.
WITH identical AS (
    SELECT pair.parent AS literal, min(pair.literal) AS representative
    FROM $counted_candidates AS pair
    JOIN $level AS a ON a.id = pair.parent
    JOIN $level AS b ON b.id = pair.literal
    WHERE pair.count = a.count AND pair.count = b.count AND pair.count >= $min_count
    GROUP BY pair.parent
)

SELECT literal, representative FROM identical
UNION
SELECT representative, representative FROM identical
