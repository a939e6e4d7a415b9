"""Text with a basket on each line, and cells that list items in braces."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.sql import build_expression, build_select, load_query, quote_column
from sqlmine.errors import InputError
from sqlmine.readers.csv_dialect import CsvDialect
from sqlmine.readers.relations import read_csv
from sqlmine.readers.row_patterns import KEY_PATTERN, Row, start_with_keys

# A set, as arules, PostgreSQL and Python print one. A JSON object has a key and a colon.
_BRACED = r"""\s*"?\{(.*)\}"?\s*"""
_JSON_OBJECT = re.compile(r"""\{\s*["'][^"']*["']\s*:""")
# A quoted item, or an unquoted one, whose intervals such as `age=[30,40)` contain commas.
_BRACED_ITEM = r""" *"[^"]*"| *'[^']*'|(?:[\[(][-+\w. ]+,[-+\w. ]+[\])]|[^%s])+"""
_SPLIT_BRACES = """CASE
    WHEN regexp_full_match($cell, $braced) THEN list_transform(
        regexp_extract_all(regexp_extract($cell, $braced, 1), $item),
        LAMBDA item: regexp_replace(item, '^ *(?:"(.*)"|''(.*)'')$', '\\1\\2')
    )
    WHEN trim($cell) = 'set()' THEN []
    WHEN trim($cell) NOT IN ('', 'NA') THEN error($message || $cell)
END"""
# Applied if they match every sampled line: drop a label such as `[1] ` or `17: `, and put braces
# around a Python list.
_LINE_REWRITES = [
    (r"^\s*(?:\[\d+\]|\D{0,4}\d+:)(?:\s+|$)", ""),
    (r"""^\s*\[(["'].*["']|)\]\s*$""", r"{\1}"),
]
_WORD = r'[^\s,;|"]+'
_HAS_WORDS = """CASE
    WHEN contains(line, $first) THEN regexp_extract_all(line, $word) = $words ELSE FALSE
END"""
_DROP_KEY = """CASE
    WHEN regexp_full_match(trim(items[1]), $key) THEN items[2:]
    ELSE error('the first lines start with a key, but a later one starts with ' || items[1]
        || '. Start every line with a key, or none')
END"""


def read_item_lists(path: Path, name: str, dialect: CsvDialect) -> exp.Query:
    """Return one list column, with a row for each line that is not blank."""
    separator, body = dialect.separator, dialect.body
    lines = read_text_lines(path, dialect.skip, [*dialect.list_titles, *dialect.footers])
    line: exp.Expr = quote_column("line")
    texts = [separator.join(row).rstrip(separator) for row in body if row not in dialect.footers]
    for pattern, replacement in _LINE_REWRITES:
        if all(re.match(pattern, text) for text in texts):
            texts = [re.sub(pattern, replacement, text) for text in texts]
            line = exp.func("regexp_replace", line, exp.convert(pattern), exp.convert(replacement))
    if are_braced(texts):
        items = split_braces(line, "," if separator == " " else separator)
        return build_select("SELECT $items AS items FROM $lines", items=items, lines=lines)
    if any(cell.startswith("{") and "}" not in cell for row in body for cell in row):
        raise InputError(
            f"{name} lists items in unquoted braces beside other fields. Write it with quotes "
            "around each list."
        )
    if separator == " ":
        line = exp.func("replace", line, exp.convert("\t"), exp.convert(" "))
    has_keys = start_with_keys(body)
    return load_query(
        "readers/basket_lines",
        lines=lines,
        line=line,
        separator=separator,
        field=f' *"(?:[^"]|"")*"|[^{re.escape(separator)}]+',
        items=build_expression(_DROP_KEY, key=KEY_PATTERN) if has_keys else exp.column("items"),
    )


def read_text_lines(path: Path, skip: int, excluded: Sequence[Row] = ()) -> exp.Query:
    """Return the column `line`, without blank lines, comments and the `excluded` rows."""
    matches = [
        build_expression(_HAS_WORDS, first=words[0], word=_WORD, words=exp.convert(words))
        for row in excluded
        if (words := re.findall(_WORD, " ".join(row), re.ASCII))
    ]
    file = read_csv(path, ["line"], delim="\x1f", skip=skip, quote="", escape="", strict_mode=False)
    return load_query("readers/text_lines", file=file, is_excluded=exp.or_(exp.false(), *matches))


def are_braced(cells: list[str], title: str = "") -> bool:
    """Whether most `cells` are sets of items. A GUID has braces too, but no separator."""
    filled = [cell for cell in cells if cell not in ("", "NA", "set()")]
    braced = [cell for cell in filled if "{" in cell and re.fullmatch(_BRACED, cell)]
    has_separator = title == "items" or any(re.search("[,;|]", cell) for cell in braced)
    is_json = any(map(_JSON_OBJECT.match, braced))
    return len(braced) * 2 > len(filled) and has_separator and not is_json


def split_braces(cell: exp.Expr, separator: str) -> exp.Expr:
    return build_expression(
        _SPLIT_BRACES,
        cell=cell,
        braced=_BRACED,
        item=_BRACED_ITEM % re.escape(separator),
        message="the items are listed in braces, so add them around ",
    )
