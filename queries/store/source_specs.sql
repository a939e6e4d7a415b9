-- One row: a run, and how to open its source again. The latest run comes first.
SELECT run_id, source_spec FROM sqlmine_store.runs ORDER BY run_id DESC
