"""The expression that identifies a row's basket."""

import re
from collections.abc import Sequence
from functools import reduce

from sqlglot import exp

from sqlmine.engines.sql import build_expression, build_select, quote_column
from sqlmine.errors import InputError
from sqlmine.readers.cells import as_text, is_integer, is_text, strip_float_suffix
from sqlmine.readers.names import find_column
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source

# Trimming or looking up every key would cost more than grouping by it.
_CLEAN_KEY = """CASE
    WHEN $key LIKE ' %' OR $key LIKE '% ' OR $key LIKE '%.0'
        THEN CASE WHEN lower(trim($key)) NOT IN ($words) THEN $trimmed END
    WHEN $key LIKE $longer THEN $key
    WHEN lower($key) NOT IN ($words) THEN $key
END"""
# A Parquet file's statistics omit NaN, so DuckDB may skip a range test that would exclude it.
_FLOAT_CODE = """CASE WHEN $code - $code = 0 THEN CASE
    WHEN $code = floor($code) AND abs($code) < 1e18 THEN CAST(CAST($code AS BIGINT) AS VARCHAR)
    ELSE CAST($code AS VARCHAR)
END END"""
_FILLED_DOWN = """last_value($key IGNORE NULLS)
    OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)"""
_DAY = "split_part(translate(trim($timestamp), 'T', ' '), ' ', 1)"
# Joins the parts of a key. No one types it, so two keys never run together.
_KEY_SEPARATOR = "\x1f"


def build_basket_key(source: Source, names: Sequence[str]) -> exp.Expr:
    """NULL where any of the columns `names` is missing. A lone integer groups much faster."""
    if not names:
        return build_expression("row_number() OVER ()")
    if len(names) == 1 and is_integer(source.types[names[0]]):
        return quote_column(names[0])
    parts = [
        clean_key(quote_column(name), source.options)
        if is_text(source.types[name])
        else as_text(read_code(source, name))
        for name in names
    ]
    return reduce(
        lambda a, b: build_expression("$a || $between || $b", a=a, between=_KEY_SEPARATOR, b=b),
        parts,
    )


def read_code(source: Source, name: str) -> exp.Expr:
    """The column `name` as an integer or as text. A whole float is an integer; NaN is NULL."""
    if source.types[name].is_type("float", "double"):
        return build_expression(_FLOAT_CODE, code=quote_column(name))
    return quote_column(name) if is_integer(source.types[name]) else as_text(quote_column(name))


def clean_key(cell: exp.Expr, options: SourceOptions) -> exp.Expr:
    """`cell` as trimmed text without a float suffix, or NULL where it is missing."""
    key, words = as_text(cell), options.missing_words + (() if options.missing else ("none",))
    return build_expression(
        _CLEAN_KEY,
        key=key,
        trimmed=strip_float_suffix(exp.Trim(this=key.copy())),
        words=words,
        longer="_" * max(map(len, words)) + "_%",
    )


def format_key(key: exp.Expr) -> exp.Expr:
    return exp.func("replace", as_text(key), exp.convert(_KEY_SEPARATOR), exp.convert(", "))


def fill_down_keys(source: Source, is_local: bool) -> None:
    """Makes a missing --basket cell repeat the last one above it."""
    if not source.options.basket:
        raise InputError("--fill-down fills the key of a basket. Name that column with --basket.")
    if not is_local:
        raise InputError("--fill-down needs ordered rows, and a table on --engine has no order.")
    cells: dict[str, exp.Expr] = {name: quote_column(name) for name in source.types}
    for given_name in source.options.basket:
        name = find_column("--basket", given_name, source.types)
        key = build_expression(
            "CASE WHEN $key IS NOT NULL THEN $cell END",
            key=clean_key(cells[name], source.options),
            cell=cells[name],
        )
        cells[name] = build_expression(_FILLED_DOWN, key=key).as_(name, quoted=True)
    _project(source, list(cells.values()))


def add_day_columns(source: Source) -> bool:
    """Adds the column that each `--basket 'date(COL)'` names. Returns whether there is any."""
    days = []
    for name in source.options.basket:
        if name not in source.types and (match := re.fullmatch(r"date\((.+)\)", name)):
            timestamp = as_text(quote_column(find_column("--basket", match[1], source.types)))
            days.append(build_expression(_DAY, timestamp=timestamp).as_(name, quoted=True))
    if days:
        _project(source, [exp.Star(), *days])
    return bool(days)


def _project(source: Source, cells: Sequence[exp.Expr]) -> None:
    source.relation = build_select(
        "SELECT $cells FROM $rows AS source_rows", cells=cells, rows=source.relation
    )
