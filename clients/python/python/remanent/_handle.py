"""Manages a native object: opens it on demand, and releases it at a fork and at exit.

A forked child has none of its parent's threads and must not use its connections, so it opens its
own. SQLite needs more: a child does not inherit its locks but believes that it holds them, so it
could lose writes even through a new connection. Each SQLite file is therefore closed during a fork.
"""

import atexit
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, Protocol, TypeVar

from ._errors import InvalidInputError, RemanentError, StoreError, translate_errors

_CLOSE_SECONDS = 5.0
_EXIT_SECONDS = 1.0


class Closable(Protocol):
    def close(self, seconds: float) -> None: ...


N = TypeVar("N", bound=Closable)


class Handle(Generic[N]):
    def __init__(self, open: Callable[[], N], file: str | None = None) -> None:
        self._open = open
        self._file = file
        self._is_closed = False
        self._reset()
        with _registry.lock:
            _registry.handles.add(self)
            _registry.files.update([file] if file else [])

    def _reset(self) -> None:
        self._native: N | None = None
        self._changed = threading.Condition()
        self._users = 0
        self._is_paused = False
        self._was_open = False
        # Other objects that keep the store open, such as watches.
        self.dependants: weakref.WeakSet[Closable] = weakref.WeakSet()

    @contextmanager
    def use(self) -> Iterator[N]:
        with translate_errors():
            with self._changed:
                self._changed.wait_for(lambda: not self._is_paused)
                native = self._opened()
                self._users += 1
            try:
                yield native
            finally:
                with self._changed:
                    self._users -= 1
                    self._changed.notify_all()

    def open(self) -> None:
        with self.use():
            pass

    def _opened(self) -> N:
        if self._is_closed:
            raise InvalidInputError("the memory is closed")
        if self._native is None:
            if self._file and _identity(self._file) in _registry.inherited:
                raise StoreError(
                    f"{self._file} was in use when this process was forked, so it is not safe to "
                    'open here: start processes with the "spawn" method, or fork between calls'
                )
            self._native = self._open()
        return self._native

    def release(self, seconds: float = _CLOSE_SECONDS) -> None:
        """Closes the native object until its next use. Calls in flight finish."""
        deadline = time.monotonic() + seconds
        with self._changed:
            native, self._native = self._native, None
            dependants = list(self.dependants) if self._file or self._is_closed else []
        for each in [*dependants, native]:
            if each is not None:
                each.close(deadline - time.monotonic())

    def close(self) -> None:
        self._is_closed = True
        self.release()

    def _pause(self, deadline: float) -> None:
        with self._changed:
            self._is_paused = True
            is_idle = self._changed.wait_for(lambda: not self._users, deadline - time.monotonic())
            self._was_open = is_idle and self._native is not None
        if is_idle:
            self.release(deadline - time.monotonic())

    def _resume(self) -> None:
        with self._changed:
            self._is_paused = False
            self._changed.notify_all()
        # Reopen now, so that background jobs resume. If that fails, the next call reports why.
        if self._was_open:
            with suppress(RemanentError):
                self.open()


class _Registry:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.handles: weakref.WeakSet[Handle[Any]] = weakref.WeakSet()
        self.files: set[str] = set()
        self.inherited: set[tuple[int, int] | None] = set()
        self._paused: list[Handle[Any]] = []

    def before_fork(self) -> None:
        self.lock.acquire()
        deadline = time.monotonic() + _CLOSE_SECONDS
        self._paused = [handle for handle in self.handles if handle._file]
        for handle in self._paused:
            handle._pause(deadline)
        # Background threads close the file shortly after they are told to stop.
        while self._open_files() - self.inherited and time.monotonic() < deadline:
            time.sleep(0.002)

    def after_fork_in_parent(self) -> None:
        paused, self._paused = self._paused, []
        self.lock.release()
        for handle in paused:
            handle._resume()

    def after_fork_in_child(self) -> None:
        self.lock = threading.RLock()
        self.inherited = self._open_files()
        self._paused = []
        for handle in self.handles:
            handle._reset()

    def at_exit(self) -> None:
        deadline = time.monotonic() + _EXIT_SECONDS
        with self.lock:
            handles = list(self.handles)
        for handle in handles:
            # A handle that is still opening has nothing to finish.
            if handle._native is not None:
                handle.release(deadline - time.monotonic())

    def _open_files(self) -> set[tuple[int, int] | None]:
        """Returns the identities of the store files that this process has open."""
        if not self.files or not os.path.isdir("/dev/fd"):
            return set()
        held = {_identity(int(name)) for name in os.listdir("/dev/fd")}
        return (held & set(map(_identity, self.files))) - {None}


def _identity(file: str | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


_registry = _Registry()
atexit.register(_registry.at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_registry.before_fork,
        after_in_parent=_registry.after_fork_in_parent,
        after_in_child=_registry.after_fork_in_child,
    )
