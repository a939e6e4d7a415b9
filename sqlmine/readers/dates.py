"""Parses dates in SQL that every engine runs, and that raises no error on a malformed value."""

from sqlglot import exp

from sqlmine.engines.sql import build_expression
from sqlmine.readers.cells import trim_text

_YEAR, _MONTH, _DAY = "(19|20)[0-9]{2}", "(0?[1-9]|1[0-2])", "(0?[1-9]|[12][0-9]|3[01])"
_TRAILING_YEAR = "(19|20)?[0-9]{2}([- T,]|$)"
# By the value of --date-format. Where two formats fit equally well, the earlier is chosen.
DATE_PATTERNS = {
    "y-m-d": f"^{_YEAR}[-./]{_MONTH}[-./]{_DAY}([- T,]|$)",
    "m-d-y": f"^{_MONTH}[-/]{_DAY}[-/]{_TRAILING_YEAR}",
    "d-m-y": f"^{_DAY}[-./]{_MONTH}[-./]{_TRAILING_YEAR}",
    "yyyymmdd": f"^{_YEAR}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$",
}
_DATE_PART = "CAST(split_part(translate($value, './T ,', '-----'), '-', $index) AS INTEGER)"
_TIMESTAMP = """($date + coalesce(
    CAST(try_strptime(
        upper(regexp_extract($cell, '[0-9]+:[0-9:]+ ?[AaPp][Mm]')),
        ['%I:%M %p', '%I:%M:%S %p', '%I:%M%p', '%I:%M:%S%p']
    ) AS TIME),
    TRY_CAST(regexp_extract($cell, '[0-9]+:[0-9:.]+') AS TIME),
    TIME '00:00:00'
))"""
_DIGITS = "CAST(substring($value, $start, $length) AS INTEGER)"


def is_temporal(data_type: exp.DataType) -> bool:
    """Whether a value of this type has a date."""
    is_time = data_type.is_type("time", "timetz")
    return data_type.is_type(*exp.DataType.TEMPORAL_TYPES) and not is_time


def matches_date_format(cell: exp.Expr, date_format: str) -> exp.Expr:
    return build_expression(
        "regexp_matches($value, $pattern)",
        value=trim_text(cell),
        pattern=DATE_PATTERNS[date_format],
    )


def parse_date(cell: exp.Expr, date_format: str | None, is_local: bool) -> exp.Expr:
    """`cell` as a DATE, or NULL. Without `date_format`, `cell` has a temporal type."""
    if date_format is None:
        return exp.cast(cell, "date")
    value = trim_text(cell)
    if date_format == "yyyymmdd":
        parts = {
            letter: build_expression(_DIGITS, value=value, start=start, length=length)
            for letter, start, length in (("y", 1, 4), ("m", 5, 2), ("d", 7, 2))
        }
    else:
        parts = {
            letter: build_expression(_DATE_PART, value=value, index=index)
            for index, letter in enumerate(date_format.split("-"), 1)
        }
    parsed = build_expression(
        # Adding the day cannot fail, even on 31 February. A two-digit year is 20xx.
        "CASE WHEN $matches THEN make_date(($y + 100) % 2000 + 1900, $m, 1) + ($d - 1) END",
        matches=matches_date_format(cell, date_format),
        **parts,
    )
    if is_local and date_format == "y-m-d":
        # DuckDB's own cast is many times faster.
        return build_expression(
            "coalesce(TRY_CAST($cell AS DATE), $parsed)", cell=cell, parsed=parsed
        )
    return parsed


def parse_timestamp(cell: exp.Expr, date_format: str) -> exp.Expr:
    """The text `cell` as a TIMESTAMP, or NULL. For the local DuckDB only."""
    date = parse_date(cell, date_format, is_local=True)
    return build_expression(_TIMESTAMP, cell=cell, date=date)
