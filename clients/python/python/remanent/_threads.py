"""Thread pools for blocking calls.

Unlike those of Python's executors, the threads are daemons, so no call delays the exit.
"""

import asyncio
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_IDLE_SECONDS = 10


class Pool:
    """Starts a thread whenever all are busy, up to `max_threads`."""

    def __init__(self, max_threads: float) -> None:
        self._max_threads = max_threads
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._threads = 0
        self._unfinished = 0

    def start(self, work: Callable[[], T]) -> "Future[T]":
        future: Future[T] = Future()
        with self._lock:
            if (
                self._threads > self._unfinished
                or self._threads >= self._max_threads
                or self._grow()
            ):
                self._unfinished += 1
                self._jobs.put((future, work))
                return future
        _run(future, work)
        return future

    def _grow(self) -> bool:
        try:
            threading.Thread(target=self._serve, name="remanent", daemon=True).start()
        except RuntimeError:
            # Some versions of Python start no thread in an `atexit` handler.
            return False
        self._threads += 1
        return True

    def _serve(self) -> None:
        while True:
            try:
                _run(*self._jobs.get(timeout=_IDLE_SECONDS))
            except queue.Empty:
                with self._lock:
                    if self._threads > self._unfinished:
                        self._threads -= 1
                        return
            else:
                with self._lock:
                    self._unfinished -= 1


def _run(future: "Future[T]", work: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)


# For work that must never queue, because other work waits on it or it blocks for long.
unlimited = Pool(max_threads=float("inf"))
_for_coroutines = Pool(max_threads=32)


def interruptibly(work: Callable[[], T]) -> T:
    """Runs `work` so that Ctrl-C interrupts the wait. The work itself continues."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    return unlimited.start(work).result()


async def run_async(work: Callable[[], T], pool: Pool = _for_coroutines) -> T:
    """Runs `work` in a pool. Cancelling drops queued work, but started work continues."""
    return await asyncio.wrap_future(pool.start(work))
