"""Prepares text files for DuckDB, which requires UTF-8 with uniform newlines."""

from __future__ import annotations

import codecs
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.readers.relations import generate_unique_name

# Small enough to stay in the CPU cache while it is scanned.
_BLOCK_BYTES = 1 << 16
_MAX_DETECTION_BYTES = 1 << 18
_HEAD_CHARACTERS = 1 << 17
_TAIL_BYTES = 1 << 12
_ASCII_LINE = re.compile(rb"(?m)^[\t\r -~]*+$\n?")
_UTF8_LINE = re.compile(
    rb"(?m)^[\t -~]*+(?:(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf])[\x80-\xbf][\t\r -~]*+)++$"
)


@dataclass(frozen=True)
class TextFile:
    """A UTF-8 file. `head` and `tail` are its first and last whole lines."""

    path: Path
    head: str
    tail: str


def create_scratch_path(executor: Executor, suffix: str) -> Path:
    return executor.scratch.path / (generate_unique_name("input") + suffix)


def decode_file(
    executor: Executor, path: Path, name: str, encoding: str | None
) -> tuple[TextFile, list[str]]:
    """Transcode `path` unless it is UTF-8 with uniform newlines. Also return any note on that."""
    non_ascii = _read_non_ascii_lines(path)
    encoding = encoding or _detect_encoding(non_ascii, name)
    try:
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        if encoding != "utf-8" or _has_mixed_newlines(path):
            copy = create_scratch_path(executor, path.suffix)
            with path.open(encoding=encoding) as old, copy.open("w", encoding="utf-8") as new:
                shutil.copyfileobj(old, new)
            path = copy
        text = read_sample(path)
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is unknown. Try utf-8 or cp1252.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding} text. Give its encoding, such as --encoding cp1252."
        ) from error
    if encoding == "utf-8":
        return text, []
    example = _find_example(non_ascii.decode(encoding, "ignore") or text.head)
    return text, [
        f"Decoded as {encoding}, giving {example!r}. If that is garbled, give --encoding."
    ]


def read_sample(path: Path) -> TextFile:
    with path.open(encoding="utf-8-sig") as file:
        head = file.read(_HEAD_CHARACTERS) + file.readline()
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        tail = b"\n".join(file.read().splitlines()[1:]).decode()
    return TextFile(path, head, tail)


def read_blocks(path: Path, block_bytes: int = _BLOCK_BYTES) -> Iterator[bytes]:
    """Yield the file in blocks that end at a line feed."""
    with path.open("rb") as file:
        while block := file.read(block_bytes):
            yield block + file.readline()


def _detect_encoding(lines: bytes, name: str) -> str:
    if not lines:
        return "utf-8"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(lines, encoding_era=era, prefer_superset=True)["encoding"] or "utf-8"
    if encoding.startswith(("Windows-", "ISO-8859-")) and _UTF8_LINE.search(lines):
        raise InputError(
            f"{name} has lines in UTF-8 and lines in {encoding}. Convert it to one encoding, or "
            f"give --encoding {encoding} if it is all in that one."
        )
    return encoding


def _read_non_ascii_lines(path: Path) -> bytes:
    """ASCII lines say nothing about the encoding, and would fill the detector's input limit."""
    lines = b""
    for block in read_blocks(path):
        if not block.isascii() or b"\0" in block:
            lines += _ASCII_LINE.sub(b"", block)
        if len(lines) > _MAX_DETECTION_BYTES:
            break
    return lines


def _has_mixed_newlines(path: Path) -> bool:
    styles = set()
    for block in read_blocks(path):
        if b"\r" in block:
            is_crlf = block.count(b"\r") == block.count(b"\n")
            styles |= {"crlf"} if is_crlf else {"crlf", "lf"}
        elif b"\n" in block:
            styles.add("lf")
    return len(styles) > 1


def _find_example(text: str) -> str:
    """Return the most frequent field with a letter or symbol, preferring non-ASCII ones."""
    fields = Counter(field.strip() for field in re.split(r'[,;|\t\r\n"\ufeff]', text))
    names = [field for field in fields if re.search(r"[^\d\s.]", field)]
    return max(names, key=lambda field: (not field.isascii(), fields[field]), default="")[:40]
