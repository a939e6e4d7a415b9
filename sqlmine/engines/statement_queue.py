"""Runs an engine's statements on other threads, each after those that it depends on.

The caller only ever waits, so Ctrl-C reaches it at once; DuckDB can hold a signal for a minute.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class StatementQueue:
    def __init__(self, interrupt: Callable[[], object], thread_count: int = 1) -> None:
        self._interrupt = interrupt
        self._threads = ThreadPoolExecutor(thread_count)
        self._pending: deque[Future[Any]] = deque()
        self._barrier: list[Future[Any]] = []

    def submit(
        self, work: Callable[[], T], after: Iterable[Future[Any]] | None = None
    ) -> Future[T]:
        """With no `after`, the statement is a barrier: it runs alone, in submission order."""
        dependencies = [*self._pending] if after is None else [*self._barrier, *after]

        future: Future[T] = Future()

        def run_when_ready() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                # Threads take statements in order, so a dependency has always started.
                for dependency in dependencies:
                    dependency.result()
                dependencies.clear()
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        # Listed before it can start, so that `cancel` finds it wherever Ctrl-C arrives.
        self._pending.append(future)
        self._threads.submit(run_when_ready)
        if after is None:
            self._barrier = [future]
        return future

    def get_result(self, future: Future[T]) -> T:
        with self._cancel_on_failure():
            return future.result()

    def wait(self, max_pending: int = 0) -> None:
        with self._cancel_on_failure():
            while len(self._pending) > max_pending:
                self._pending[0].result()
                self._pending.popleft()

    def run(self, work: Callable[[], T]) -> T:
        future = self.submit(work)
        self.wait()
        return future.result()

    def cancel(self) -> None:
        """Never returns with a statement running."""
        running = [future for future in reversed(self._pending) if not future.cancel()]
        self._pending.clear()
        self._barrier = []
        while running and wait(running, timeout=0.01).not_done:
            self._interrupt()

    def close(self) -> None:
        self.cancel()
        self._threads.shutdown()

    @contextmanager
    def _cancel_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.cancel()
            raise
