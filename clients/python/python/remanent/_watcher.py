"""Watchers for file changes."""

import json
import os
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import Any

from . import _threads
from ._client import Client
from ._errors import RemanentError, UnavailableError, translate_errors
from ._json import encode, given
from ._native import Watch
from .types import FileEvent

# Wait in short slices, so that closing and forking are not delayed.
_SLICE_SECONDS = 0.2


class Feed:
    """Buffers file events, and resumes from its cursor after a lost connection.

    Events stay in `events` until they are taken, so cancelling a wait loses none.
    """

    def __init__(self, client: Client, fields: dict[str, Any], has_log: bool = True) -> None:
        self.events: deque[FileEvent] = deque()
        self.is_closed = False
        self._client = client
        self._fields = given(**fields)
        # Without a log, a new watch would report every file again.
        self._has_log = has_log
        self._lock = threading.Lock()
        self._process = os.getpid()
        self._watch: Watch | None = None
        self._read(0)

    @property
    def cursor(self) -> str | None:
        return self._fields.get("cursor")

    def collect(self, seconds: float = _SLICE_SECONDS) -> None:
        if self._process != os.getpid():
            self._lock, self._process, self._watch = threading.Lock(), os.getpid(), None
        with self._lock:
            if self.events or self.is_closed:
                return
            try:
                self._read(seconds)
            except RemanentError as error:
                if self._has_log:
                    self._watch = None
                if not isinstance(error, UnavailableError):
                    raise
                time.sleep(seconds)

    def _read(self, seconds: float) -> None:
        if self._watch is None:
            with self._client.handle.use() as connection:
                self._watch = connection.watch(encode(self._fields))
                self._client.handle.dependants.add(self._watch)
        with translate_errors():
            reply = json.loads(self._watch.wait(seconds))
        self.events.extend(reply["events"])
        self._fields.update(given(cursor=reply["cursor"]))

    def take(self) -> list[FileEvent]:
        return [self.events.popleft() for _ in range(len(self.events))]

    def slices(self, timeout: float | None) -> Iterator[float]:
        """Yields wait times until there are events, the feed closes or the timeout expires."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self.events and not self.is_closed:
            yield max(0, min(_SLICE_SECONDS, deadline - time.monotonic()))
            if time.monotonic() >= deadline:
                return

    def close(self) -> None:
        self.is_closed = True
        if watch := self._watch:
            watch.close(0)


class _Base:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed

    @property
    def cursor(self) -> str | None:
        """The position after the last events from `wait`. `watch_files` can resume from it."""
        return self._feed.cursor


class Watcher(_Base):
    """Reports any process's changes at or beneath a path. It retries while the store is down."""

    def wait(self, timeout: float | None = None) -> list[FileEvent]:
        """The next events, or none after `timeout` seconds."""
        for seconds in self._feed.slices(timeout):
            self._feed.collect(seconds)
        return self._feed.take()

    def __iter__(self) -> Iterator[FileEvent]:
        while not self._feed.is_closed:
            self._feed.collect()
            while self._feed.events:
                yield self._feed.events.popleft()

    def close(self) -> None:
        self._feed.close()

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncWatcher(_Base):
    """A `Watcher` for async code."""

    async def wait(self, timeout: float | None = None) -> list[FileEvent]:
        """The next events, or none after `timeout` seconds."""
        for seconds in self._feed.slices(timeout):
            await self._collect(seconds)
        return self._feed.take()

    async def __aiter__(self) -> AsyncIterator[FileEvent]:
        while not self._feed.is_closed:
            await self._collect(_SLICE_SECONDS)
            while self._feed.events:
                yield self._feed.events.popleft()

    async def _collect(self, seconds: float) -> None:
        await _threads.run_async(lambda: self._feed.collect(seconds), _threads.unlimited)

    async def close(self) -> None:
        self._feed.close()

    async def __aenter__(self) -> "AsyncWatcher":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
