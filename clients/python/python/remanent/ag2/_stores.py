"""Implements AG2's knowledge store protocol with the API's file operations."""

import base64
import builtins
from typing import Any

from .._client import Client
from .._errors import InvalidInputError, NotFoundError
from .._handle import Handle
from .._json import given
from .._memory import AsyncMemory, Memory
from .._native import Connection
from .._settings import Location, is_server, locate
from .._threads import Pool, interruptibly, run_async
from .._watcher import Feed
from ._redis_url import url_of
from ._subscription import ChangeCallback, ChangeSubscription

_MIN_INTERVAL = 0.05
_MAX_OFFSET = 2**63
_CHANGES = ("write_file", "append_file", "delete_file")


class _Files:
    def __init__(self, client: Client, space: str | None, interval: float | None) -> None:
        self._client = client
        self._space = space
        self._interval = interval
        self._owns_client = True
        # One thread, so that writes are applied in call order.
        self._writer = Pool(max_threads=1)

    async def _call(self, operation: str, path: str, **fields: Any) -> Any:
        fields = {"path": path, **given(space=self._space), **fields}
        call = self._client.prepare(operation, fields)
        return await (run_async(call, self._writer) if operation in _CHANGES else run_async(call))

    async def read(self, path: str) -> str | None:
        """The file's text, or `None` for a folder or a path with nothing at it."""
        found = await self._read(path, 0, None)
        return None if found is None else found.decode()

    async def read_range(self, path: str, start: int, end: int | None = None) -> str:
        """The text of the bytes from `start` up to `end`, clipped to the file's size."""
        if start < 0 or (end is not None and end < 0):
            raise InvalidInputError("`start` and `end` count bytes, and cannot be negative")
        start, end = min(start, _MAX_OFFSET), end and min(end, _MAX_OFFSET)
        return (await self._read(path, start, end) or b"").decode()

    async def _read(self, path: str, start: int, end: int | None) -> bytes | None:
        try:
            found = await self._call("read_file_range", path, **given(start=start, end=end))
        except NotFoundError:
            return None
        return base64.b64decode(found["base64"])

    async def write(self, path: str, content: str) -> None:
        """Creates or replaces the file."""
        await self._call("write_file", path, content=content)

    async def append(self, path: str, content: str) -> int:
        """Adds to the file, creating it if need be. Returns the byte at which the text starts."""
        return int((await self._call("append_file", path, content=content))["offset"])

    async def list(self, path: str = "/") -> builtins.list[str]:
        """The names in a folder, sorted. A subfolder's name ends in a slash."""
        return builtins.list((await self._call("list_files", path))["items"])

    async def exists(self, path: str) -> bool:
        """Whether there is a file at the path or beneath it."""
        return bool((await self._call("file_exists", path))["exists"])

    async def delete(self, path: str) -> None:
        """Removes the file at the path, and everything beneath it."""
        await self._call("delete_file", path)

    async def list_versions_under(self, prefix: str) -> dict[str, int]:
        """The absolute path and version of each file at the prefix or beneath it."""
        return dict((await self._call("list_file_versions", prefix))["versions"])

    async def on_change(self, path: str, callback: ChangeCallback) -> ChangeSubscription:
        """Awaits `callback` with the path of each file under `path` that any process changes."""
        fields = {"path": path, "space": self._space}
        feed = await run_async(lambda: Feed(self._client, fields, has_log=self._interval is None))
        known = await self.list_versions_under(path)
        return ChangeSubscription(
            feed, callback, set(known), lambda: self.list_versions_under(path), self._interval
        )

    async def close(self) -> None:
        """Closes the store's connections. They reopen on the next use."""
        if self._owns_client:
            await run_async(self._client.handle.release)


class KnowledgeStore(_Files):
    """AG2's knowledge store, in a space of files on any of Remanent's back ends."""

    def __init__(
        self,
        store: Location | Memory | AsyncMemory | None = None,
        *,
        space: str | None = "default",
        api_key: str | None = None,
    ) -> None:
        """`store` is what `Memory` takes, or a memory that is open already.

        With a server's key that is bound to one user, `space=None` is that user's own.
        """
        if isinstance(store, Memory | AsyncMemory):
            if api_key is not None:
                raise InvalidInputError("a memory that is open has its own `api_key`")
            super().__init__(store._client, space, None)
            self._owns_client = False
            return
        location = locate(store)
        # Files need no model, and this object should not run other clients' background jobs.
        settings = {} if is_server(location) else {"background": False}
        client = interruptibly(lambda: Client.open(location, api_key, None, settings))
        super().__init__(client, space, None)


class RedisKnowledgeStore(_Files):
    """Replaces AG2's class of this name, and can share the same Redis keys with it."""

    def __init__(
        self,
        url_or_client: Any,
        *,
        key_prefix: str = "ag2:knowledge",
        poll_interval_s: float = 0.5,
    ) -> None:
        """Connects on first use. Only a client object's address and credentials are used."""
        url = url_of(url_or_client)
        client = Client(Handle(lambda: Connection.on_ag2_keys(url, key_prefix)))
        super().__init__(client, None, max(poll_interval_s, _MIN_INTERVAL))
