"""From a source in any layout to the tables `baskets` and `items`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

from sqlmine.cache.count_cache import CountCache
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, quote_column
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.readers.cells import trim_text
from sqlmine.readers.names import find_column
from sqlmine.readers.source import Source
from sqlmine.settings import Settings
from sqlmine.transactions.basket_loader import BasketLoader, BasketTotals
from sqlmine.transactions.column_selection import NamedItems
from sqlmine.transactions.context import BasketColumn, BasketContext, plan_context
from sqlmine.transactions.from_columns import encode_columns
from sqlmine.transactions.from_lines import encode_lines
from sqlmine.transactions.line_grouping import read_source
from sqlmine.transactions.line_validation import validate_key_count
from sqlmine.transactions.shape import BasketSchema


@dataclass(frozen=True)
class EncodedBaskets:
    loader: BasketLoader
    cache: CountCache
    items: Table
    basket_count: int
    max_size: int
    bitmask_size: int
    report: dict[str, int]
    context: BasketContext

    @property
    def baskets(self) -> Table:
        """(item_bitmask, items, weight) rows, on the engine."""
        return self.loader.load_all().rows


def encode_baskets(
    executor: Executor,
    source: Source,
    ignore: Sequence[str] = (),
    group: str | None = None,
    keyed: bool = False,
    bitmask_size: int = 0,
    settings: Settings | None = None,
    cache: CountCache | None = None,
) -> EncodedBaskets:
    """The first `bitmask_size` items are the bits of `item_bitmask`, and are left out of `items`.

    `group` names a column, which becomes baskets.grp. `keyed` adds baskets.basket, the user's key
    or a row number, and merges no baskets. With neither, `baskets` has the columns of the
    source's context. What is decided on the way goes to the source's notes. The items that
    `settings` names affect the columns and the cuts of an attribute table. Where `cache`
    has counts of the source, its baskets are encoded only once something reads them.
    """
    context, basket_columns = (BasketContext(), ()) if group or keyed else plan_context(source)
    if group:
        group = find_column("--by", group, source.types)
        basket_columns = (BasketColumn("grp", trim_text(quote_column(group)), lambda cell: cell),)
    shape = BasketSchema(basket_columns, keyed, bitmask_size)
    settings = settings or Settings()
    named = NamedItems(ignore, settings.consequent, settings.negate_item)
    cache = cache or CountCache(executor)
    with read_source(executor, source):
        if source.layout == "columns":
            loader, items, report = encode_columns(executor, source, named, shape, cache)
        else:
            loader, items, report = encode_lines(executor, source, ignore, shape, group, cache)
    loader.check_source = partial(cache.check_row_count, source)
    if loader.loaded:
        loader.check_source()
    totals = _restore_totals(cache, loader)
    baskets, largest = totals.basket_count, totals.max_size
    if totals.cancelled_lines:
        report["cancelled_lines"] = totals.cancelled_lines
        report["kept_lines"] -= totals.cancelled_lines
    if not baskets:
        raise InputError(_explain_empty_source(source, report))
    if source.layout == "lines":
        validate_key_count(source, report, baskets)
    if kept := report.pop("kept_lines", 0):
        report["repeated_lines"] = max(kept - totals.entry_count, 0)
    if largest == 1 and source.layout != "columns" and not keyed and not ignore:
        _explain_single_items(executor, items, source)
    for first, second in executor.fetch_rows(
        load_query("transactions/near_duplicates", items=items)
    ):
        source.notes.append(f"Items are kept as typed, so {first!r} and {second!r} are two.")
    report["baskets"] = baskets
    report = {name: int(count) for name, count in report.items() if count}
    return EncodedBaskets(loader, cache, items, baskets, largest, bitmask_size, report, context)


def _restore_totals(cache: CountCache, loader: BasketLoader) -> BasketTotals:
    entry = cache.entries.get("totals") or cache.outdated_entries.get("totals")
    if loader.loaded or not entry:
        totals = loader.load_all().totals
    else:
        totals = BasketTotals(**entry.values)
        totals = totals.add(loader.appended.totals) if loader.appended else totals
    cache.put("totals", **asdict(totals))
    return totals


def _explain_empty_source(source: Source, report: dict[str, int]) -> str:
    counts = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in report.items() if n)
    if counts:
        return f"No basket is left in {source.description}: {counts}. Check --basket and --item."
    if source.options.where:
        return f"No row of {source.description} passes --where. Loosen it."
    return f"There are no rows in {source.description}."


def _explain_single_items(executor: Executor, items: Table, source: Source) -> None:
    """Whole baskets may be sitting in single cells, but "cheese, grated" is never split unasked."""
    marks = executor.fetch_rows(load_query("transactions/likely_delimiter", items=items))
    if marks and not source.options.split:
        mark, example = marks[0]
        advice = f"If {example!r} lists several items, give --split '{mark}'."
        if mark != " ":
            raise InputError(f"Every basket has one item, so there is nothing to mine. {advice}")
    else:
        advice = "Check --basket, or give --split if a cell lists several, or --layout columns."
    source.notes.append(f"Every basket has one item. {advice}")
