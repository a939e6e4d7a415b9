"""ARFF files, dense or sparse."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.errors import InputError, LimitError
from sqlmine.readers.delimited import build_column_names, write_scratch_csv
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.relations import read_csv
from sqlmine.readers.source import Source

MAX_WEIGHTED_ROWS = 10_000_000
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_QUOTED_OR_COMMENT = re.compile(f"({_QUOTED})|%.*")
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_WEIGHT = re.compile(r"(?:,|(?<=\}))\s*\{\s*([-+.\deE]+)\s*\}$")


def open_arff(executor: Executor, path: Path, name: str, options: SourceOptions) -> Source:
    import arff

    weights: list[int] = []
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = arff.load(_normalize_lines(file, name, weights))
    except (arff.ArffException, ValueError) as error:
        raise InputError(
            f"Cannot read {name} as ARFF: {error} Correct that line, or save the data as CSV."
        ) from error
    if sum(weights) > max(len(weights), MAX_WEIGHTED_ROWS):
        raise LimitError(
            f"The instance weights of {name} add up to more than {MAX_WEIGHTED_ROWS:,} rows. "
            "Scale them down."
        )
    rows = ([f"{c:.15g}" if isinstance(c, float) else c for c in row] for row in content["data"])
    copy = write_scratch_csv(executor, chain.from_iterable(map(repeat, rows, weights)))
    names = build_column_names([attribute for attribute, _ in content["attributes"]])
    notes = ["Each row counts as often as its weight."] if set(weights) - {1} else []
    relation = select_all(read_csv(copy, names, delim=","))
    return Source(name, relation, options, is_text_file=True, notes=notes)


def _normalize_lines(lines: Iterable[str], name: str, weights: list[int]) -> Iterator[str]:
    """Remove the syntax that liac-arff lacks, and append each instance's weight to `weights`."""
    for number, line in enumerate(lines, 1):
        line = (_QUOTED_OR_COMMENT.sub(r"\1", line) if "%" in line else line).strip()
        if attribute := _ATTRIBUTE.fullmatch(line):
            kind = re.sub(r"(?i)^date\b.*", "string", attribute[2])
            kind = re.sub(r"(?i)^(numeric|integer|real)\b.*", "numeric", kind)
            line = f"@attribute {attribute[1]} {kind}"
        elif line.lower().startswith("@relation"):
            line = "@relation data"
        elif line and not line.lower().startswith("@data"):
            weight = _WEIGHT.search(line) if line.endswith("}") else None
            count = float(weight[1]) if weight else 1.0
            if count < 0 or not count.is_integer():
                raise InputError(
                    f"Line {number} of {name} has the instance weight {count:g}, and baskets are "
                    "counted whole. Scale the weights to whole numbers, or remove them."
                )
            weights.append(int(count))
            line = line[: weight.start()] if weight else line
        yield line
