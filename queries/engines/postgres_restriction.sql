-- The one row says why this PostgreSQL session cannot create a temporary table; NULL if it can.
SELECT
    CASE
        WHEN pg_is_in_recovery() THEN 'This PostgreSQL is a read-only replica'
        WHEN current_setting('transaction_read_only') = 'on'
            THEN 'This PostgreSQL session is read-only'
        WHEN NOT has_database_privilege(current_database(), 'TEMPORARY')
            THEN 'This role lacks the TEMPORARY privilege on the database'
    END AS restriction
