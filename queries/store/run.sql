-- One row, as JSON: the run numbered $run, or else the latest one named $name.
-- With a NULL $run, it is the latest run.
SELECT to_json(runs)
FROM sqlmine_store.runs AS runs
WHERE $run IS NULL OR CAST(run_id AS VARCHAR) = CAST($run AS VARCHAR) OR name = $name
ORDER BY CAST(run_id AS VARCHAR) = CAST($run AS VARCHAR) DESC, run_id DESC
LIMIT 1
