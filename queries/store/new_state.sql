-- The only row of sqlmine_store.store_state.
SELECT
    CAST($format_version AS INTEGER) AS format_version,
    CAST($last_run_id AS INTEGER) AS last_run_id,
    CAST($last_source AS JSON) AS last_source
