"""Shows a run's current step in a notebook cell."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlmine.formatting import escape_control_characters


@contextmanager
def show_notebook_progress() -> Iterator[Callable[[str], None]]:
    """Yield a callback that rewrites one line of the cell's output, or does nothing elsewhere."""
    # A notebook has imported IPython already, and any other program should not pay for it.
    ipython = sys.modules.get("IPython")
    if not ipython or not hasattr(ipython.get_ipython(), "kernel"):
        yield lambda _: None
        return
    line = ipython.display.display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda step: line.update({"text/plain": escape_control_characters(step)}, raw=True)
    finally:
        line.update({"text/plain": ""}, raw=True)
