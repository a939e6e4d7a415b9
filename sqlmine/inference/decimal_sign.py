"""Decides how a number such as `1.200` or `1,200` is read, from all values of its column."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import count_first_cells
from sqlmine.readers.cells import build_decimal_pattern, is_text
from sqlmine.readers.source import Source

_MAX_OTHER_COLUMNS = 100


def infer_decimal_sign(
    executor: Executor, source: Source, cells: Table, names: Sequence[str], numeric: Collection[str]
) -> None:
    """Sets --decimal if a column in `numeric` needs it. `cells` holds every value of `names`."""
    if source.options.decimal:
        return
    evidence = _fetch_evidence(executor, source, cells, names, numeric)
    ambiguous = {name: value for name, (_, _, value) in evidence.items() if value}
    # The columns that hold an ambiguous value know best.
    comma_lead = sum(evidence[name][0] for name in ambiguous or evidence)
    if ambiguous and not comma_lead:
        comma_lead = _count_comma_lead(executor, source)
    if ambiguous and not comma_lead and source.options.separator != ",":
        name, value = next(iter(ambiguous.items()))
        sign, other = (".", ",") if "." in value else (",", ".")
        # Beside whole hundreds, and with no other fraction, three digits are thousands.
        if not any(evidence[each][1] for each in ambiguous):
            raise InputError(
                f"In the column {name!r}, {value!r} could have a decimal sign or a thousands "
                f"separator. Give --decimal '{sign}' for the first, or --decimal '{other}' for "
                "the second."
            )
        comma_lead = other == ","
    if comma_lead > 0:
        source.update_options(decimal=",")
        source.notes.append("Numbers have a decimal comma (--decimal).")


def _count_comma_lead(executor: Executor, source: Source) -> int:
    """By how many values decimal commas outnumber points, in the first rows of any column."""
    names = [name for name, kind in source.types.items() if is_text(kind)][:_MAX_OTHER_COLUMNS]
    cells = count_first_cells(executor, replace(source, parsed_rows=None), names)
    return sum(row[0] for row in _fetch_evidence(executor, source, cells, names, names).values())


def _fetch_evidence(
    executor: Executor, source: Source, cells: Table, names: Sequence[str], numeric: Collection[str]
) -> dict[str, tuple[int, int, str | None]]:
    indices = [
        index for index, name in enumerate(names) if name in numeric and is_text(source.types[name])
    ]
    if not indices:
        return {}
    query = load_query(
        "inference/decimal_evidence",
        cells=cells,
        column_indices=indices,
        comma_pattern=build_decimal_pattern(","),
        point_pattern=build_decimal_pattern("."),
    )
    rows = sorted(executor.fetch_rows(query))
    return {names[index]: (lead, hundreds, value) for index, lead, hundreds, value in rows}
