-- One row is a number of excluded or vetoed items, and enough popular items to leave $top.
-- The lists are shortened first, since each row gets a copy of them.
WITH shortened AS MATERIALIZED (
    SELECT COLUMNS(*)[1:(SELECT max(excluded_count) + $top FROM $excluded_counts)] FROM $popular
)

SELECT excluded_count, COLUMNS(shortened.*)[1:excluded_count + $top] FROM $excluded_counts CROSS JOIN shortened
