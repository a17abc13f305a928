"""Calls back with the path of each file that changes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from .. import _threads
from .._errors import RemanentError
from .._watcher import Feed

ChangeCallback = Callable[[str], Awaitable[None]]

_RETRY_SECONDS = 1.0
_log = logging.getLogger("remanent")
# Strong references: the event loop keeps only weak ones, and callers may drop a subscription.
_running: set["asyncio.Task[None]"] = set()


class ChangeSubscription:
    """What `on_change` returns. Callbacks run one at a time, and one that fails is logged."""

    def __init__(
        self,
        feed: Feed,
        callback: ChangeCallback,
        known: set[str],
        list_paths: Callable[[], Awaitable[Iterable[str]]],
        interval: float | None,
    ) -> None:
        self._feed = feed
        self._callback = callback
        self._known = known
        self._list_paths = list_paths
        self._interval = interval
        self._has_missed = False
        self._task = asyncio.create_task(self._follow())
        _running.add(self._task)
        self._task.add_done_callback(_running.discard)
        self._task.add_done_callback(lambda _: feed.close())

    async def close(self) -> None:
        """Ends the subscription, and cancels a running callback."""
        self._feed.close()
        if self._task is not asyncio.current_task() and not self._task.done():
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _follow(self) -> None:
        is_failing = False
        while not self._feed.is_closed:
            try:
                await self._collect()
                await self._report()
                is_failing = False
            except RemanentError as error:
                if not is_failing:
                    _log.warning("watching files failed, and will be tried again: %s", error)
                is_failing = True
                await asyncio.sleep(_RETRY_SECONDS)

    async def _collect(self) -> None:
        if self._interval is None:
            await _threads.run_async(self._feed.collect, _threads.unlimited)
        else:
            await asyncio.sleep(self._interval)
            await _threads.run_async(partial(self._feed.collect, 0), _threads.unlimited)

    async def _report(self) -> None:
        for event in self._feed.take():
            if event["event"] == "missed":
                self._has_missed = True
            else:
                await self._notify(event["path"], exists=event["event"] == "written")
        # After a gap, the events include the files written but not those deleted.
        if self._has_missed:
            gone = self._known.difference(await self._list_paths())
            self._has_missed = False
            for path in sorted(gone):
                await self._notify(path, exists=False)

    async def _notify(self, path: str, exists: bool) -> None:
        (self._known.add if exists else self._known.discard)(path)
        if self._feed.is_closed:
            return
        try:
            await self._callback(path)
        except Exception as error:
            _log.warning("a callback of on_change raised %s", type(error).__name__)
