"""Data goes to stdout; progress and notes go to stderr."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sqlmine.cli.options import DEFAULT_DB
from sqlmine.formatting import escape_control_characters, format_count
from sqlmine.store.rows import Rows, write_csv, write_json, write_table

if TYPE_CHECKING:
    from sqlmine.result import Result

ALL_ROWS = 2**60
_CLEAR_LINE = "\r\x1b[K"


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def print_note(*lines: str) -> None:
    for line in lines:
        typer.echo(escape_control_characters(line), err=True)


def show_statement(sql: str) -> None:
    print_note(*sql.split("\n"))


@contextmanager
def show_progress_line() -> Iterator[Callable[[str], None] | None]:
    """One line that each step overwrites. None unless stderr is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    width = shutil.get_terminal_size().columns - 1
    try:
        yield lambda step: typer.echo(
            _CLEAR_LINE + escape_control_characters(step)[:width], err=True, nl=False
        )
    finally:
        typer.echo(_CLEAR_LINE, err=True, nl=False)


def print_summary(result: Result, db: Path, format: str) -> None:
    from sqlmine.report.summary import Summary

    summary = Summary(result.stored)
    print_note(*summary.notes)
    if format != "table":
        print_rows(result.fetch_rows(lambda _: result.stored.select_view("findings")), format)
        return
    text = summary.text(None if db == DEFAULT_DB else str(db), lambda t: typer.style(t, bold=True))
    with _ignore_broken_pipe():
        typer.echo(text)


def resolve_row_limit(format: str, limit: int | None, table_limit: int = 30) -> int:
    """Return the number of rows to print. With no `limit`, a table has `table_limit`."""
    return (table_limit if limit is None and format == "table" else limit) or ALL_ROWS


def print_rows(rows: Rows, format: str, limit: int = ALL_ROWS, rounded: bool = True) -> None:
    """A row past the limit is not printed, but tells the reader that there are more."""
    shown = Rows(rows.columns, rows.values[:limit])
    with _ignore_broken_pipe():
        if format == "json":
            write_json(shown, sys.stdout)
        elif format == "csv":
            write_csv(shown, sys.stdout)
        else:
            write_table(shown, sys.stdout, rounded=rounded)
    if len(shown.values) < len(rows.values):
        print_note(f"There are more than {format_count(limit, 'row')}. --limit 0 prints them all.")


@contextmanager
def _ignore_broken_pipe() -> Iterator[None]:
    """A reader such as `head` may close the pipe early, which is no error."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        discard_stdout()
        raise typer.Exit from None


def discard_stdout() -> None:
    """Python would otherwise try the unwritten output again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
