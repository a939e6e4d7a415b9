"""Lists a run's bundles, with revenue from a column that the run was not given."""

from sqlglot import exp

from sqlmine.analysis.source import NoteHandler, SourceOverride, reopen_source
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.engines.table import Relation
from sqlmine.errors import InputError
from sqlmine.findings.bundle_revenue import add_bundle_revenue
from sqlmine.store.itemset_listings import REVENUE_MEASURES, select_bundles, sort_bundles
from sqlmine.store.stored_run import StoredRun

_LACKS_REVENUE = "SELECT count(*) > 0 AND count(revenue) = 0 FROM $bundles"


def list_bundles(
    executor: Executor,
    run: StoredRun,
    item: str | None,
    value: str | None,
    sort: str | None,
    origin: SourceOverride,
    note: NoteHandler,
) -> exp.Query:
    """Only `value` makes this read the source again."""
    record = run.record
    options = record.source_spec["options"]
    needs_revenue = value or sort in REVENUE_MEASURES
    if needs_revenue and options["layout"] != "lines":
        raise InputError("Revenue needs order lines with a value each, and this run read none.")
    if needs_revenue and not (value or options.get("value")):
        raise InputError(f"--sort {sort} needs the column that holds a line's value. Give --value.")
    with run.attach(executor):
        bundles: Relation = executor.download_table(select_bundles(executor, run, item))
    if value:
        with reopen_source(
            executor, run, record, origin, note, uses_cache=False, value=value
        ) as reopened:
            bundles = add_bundle_revenue(executor, reopened.source, bundles)
    if needs_revenue and executor.fetch_value(build_select(_LACKS_REVENUE, bundles=bundles)):
        column = value or options["value"]
        raise InputError(f"--value {column} holds no number. Name the column of a line's revenue.")
    return sort_bundles(bundles, sort)
