"""SPMF's transaction format: lines of item numbers, with comments and `@ITEM=1=name` lines."""

import re

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, select_all
from sqlmine.errors import InputError
from sqlmine.readers.decoding import TextFile
from sqlmine.readers.item_lists import read_text_lines
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source

_METADATA = re.compile(r"(?m)^(@CONVERTED_FROM_\w+|@ITEM=-?\d+=)")
_COMMENT = re.compile(r"(?m)^[#%@].*")
# Utility mining adds the transaction's utility and each item's.
_UTILITY_LINE = re.compile(r"(?m)^\d+( \d+)+:[\d.]+:[\d. ]+$")
_SEQUENCE_LINE = re.compile(r"(?m) -1 -2 *$")


def is_spmf(text: TextFile) -> bool:
    sample = f"{text.head}\n{text.tail}"
    if _METADATA.search(sample):
        return True
    data = _COMMENT.sub("", sample)
    is_numeric = re.fullmatch(r"[-\d\s:.]+", data) and re.search(r"\d -?\d", data)
    has_comments = data != sample and not re.search(r"[-:.]", data)
    return bool(
        is_numeric and (has_comments or _UTILITY_LINE.search(data) or _SEQUENCE_LINE.search(data))
    )


def open_spmf(executor: Executor, text: TextFile, name: str, options: SourceOptions) -> Source:
    if _SEQUENCE_LINE.search(f"{text.head}\n{text.tail}"):
        raise InputError(
            f"{name} is an SPMF sequence database, and sqlmine mines transactions. Convert it "
            "with SPMF's tool for that, or remove the -1 and -2 markers."
        )
    lines = read_text_lines(text.path, options.skip or 0)
    baskets = executor.materialize(load_query("readers/spmf_baskets", lines=lines))
    note = "Read as SPMF transactions, with the item names of any @ITEM lines."
    return Source(name, select_all(baskets), options, notes=[note])
