-- One row, as JSON, so that any format's columns can be read.
SELECT to_json(state) FROM sqlmine_store.store_state AS state
