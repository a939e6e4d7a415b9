"""The command line: a thin layer over the Python API."""

import gc
import sys

from sqlmine.errors import InputError, SqlmineError


def main() -> None:
    # A command makes little garbage, and collecting it takes a fifth of a small run.
    gc.disable()
    # DuckDB's thread starts each statement without waiting long for the GIL.
    sys.setswitchinterval(1e-4)
    try:
        from sqlmine.cli.app import app
        from sqlmine.cli.output import discard_stdout, print_note, use_utf8

        use_utf8()
        try:
            app(prog_name="sqlmine")
        except (SqlmineError, OSError) as error:
            print_note(*f"Error: {error}".split("\n"))
            discard_stdout()
            sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except RuntimeError as error:
        # DuckDB raises it for Ctrl-C during a statement on this thread, such as a first setting.
        if str(error) != "Query interrupted":
            raise
        sys.exit(130)
    finally:
        # Python would otherwise traverse every query tree once more at exit.
        gc.freeze()
