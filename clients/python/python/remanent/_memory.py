"""`Memory` and `AsyncMemory`. Their other methods are generated from the OpenAPI document."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from ._async_operations import AsyncOperations
from ._client import Client
from ._json import given
from ._operations import Operations
from ._settings import Location
from ._threads import interruptibly, run_async
from ._watcher import AsyncWatcher, Feed, Watcher
from .types import Imported, RecordId, Role


class _Opened:
    def __init__(
        self,
        store: Location | None = None,
        *,
        api_key: str | None = None,
        timeout: float | None = None,
        **settings: Any,
    ) -> None:
        """Opens a store in this process, or talks to a server.

        `store` is a SQLite file's path, or a `redis://`, `postgres://` or `http://` URL. The
        default is `REMANENT_STORE`, or else the file that the `remanent` command uses. `api_key`
        and `timeout` are for a server. `settings` are for a store in this process, and have the
        names that they have in `remanent.toml`, such as `model` and `llm`.
        """
        self._client = interruptibly(lambda: Client.open(store, api_key, timeout, settings))


class Memory(_Opened, Operations):
    """The memories of any number of users. Threads may share it, and calls release the GIL."""

    def _call(self, operation: str, fields: Mapping[str, Any]) -> Any:
        return interruptibly(self._client.prepare(operation, fields))

    def add(
        self,
        user: str,
        text: str,
        *,
        conversation: str | None = None,
        id: str | None = None,
        role: Role | None = None,
        name: str | None = None,
        time: datetime | str | None = None,
        agent: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expires_at: datetime | str | None = None,
        exposed_to: Sequence[RecordId | str] | None = None,
        derived_from: Sequence[RecordId | str] | None = None,
    ) -> str:
        """Stores one message, and returns its id once it is durable."""
        message = given(user=user, text=text, conversation=conversation, id=id, role=role)
        message |= given(name=name, time=time, agent=agent, metadata=metadata)
        message |= given(expires_at=expires_at, exposed_to=exposed_to, derived_from=derived_from)
        return str(self._call("add_messages", {"messages": [message]})["ids"][0])

    def import_memory(
        self,
        path: Location,
        *,
        user: str | None = None,
        each: bool | None = None,
        revive: bool | None = None,
    ) -> Imported:
        """Imports a file of message lines, or a ChatGPT, Claude or Remanent export."""
        call = self._client.prepare(
            "import_memory", given(user=user, each=each, revive=revive), path
        )
        imported: Imported = interruptibly(call)
        return imported

    def export_memory(self, path: Location, *, user: str | None = None) -> None:
        """Writes one user's memory or everyone's to a file, as JSON lines."""
        interruptibly(self._client.prepare("export_memory", given(user=user), path))

    def watch_files(
        self, path: str = "/", *, space: str | None = None, cursor: str | None = None
    ) -> Watcher:
        """Follows every change at a path and beneath it, from now or from a watcher's cursor."""
        fields = {"path": path, "space": space, "cursor": cursor}
        return Watcher(interruptibly(lambda: Feed(self._client, fields)))

    def close(self) -> None:
        """Stops the background work, which resumes when the store is next opened."""
        interruptibly(self._client.handle.close)

    def __enter__(self) -> "Memory":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncMemory(_Opened, AsyncOperations):
    """A `Memory` whose methods are coroutines. A call that is cancelled may still take effect."""

    async def _call(self, operation: str, fields: Mapping[str, Any]) -> Any:
        return await run_async(self._client.prepare(operation, fields))

    async def add(
        self,
        user: str,
        text: str,
        *,
        conversation: str | None = None,
        id: str | None = None,
        role: Role | None = None,
        name: str | None = None,
        time: datetime | str | None = None,
        agent: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expires_at: datetime | str | None = None,
        exposed_to: Sequence[RecordId | str] | None = None,
        derived_from: Sequence[RecordId | str] | None = None,
    ) -> str:
        """Stores one message, and returns its id once it is durable."""
        message = given(user=user, text=text, conversation=conversation, id=id, role=role)
        message |= given(name=name, time=time, agent=agent, metadata=metadata)
        message |= given(expires_at=expires_at, exposed_to=exposed_to, derived_from=derived_from)
        return str((await self._call("add_messages", {"messages": [message]}))["ids"][0])

    async def import_memory(
        self,
        path: Location,
        *,
        user: str | None = None,
        each: bool | None = None,
        revive: bool | None = None,
    ) -> Imported:
        """Imports a file of message lines, or a ChatGPT, Claude or Remanent export."""
        call = self._client.prepare(
            "import_memory", given(user=user, each=each, revive=revive), path
        )
        imported: Imported = await run_async(call)
        return imported

    async def export_memory(self, path: Location, *, user: str | None = None) -> None:
        """Writes one user's memory or everyone's to a file, as JSON lines."""
        await run_async(self._client.prepare("export_memory", given(user=user), path))

    async def watch_files(
        self, path: str = "/", *, space: str | None = None, cursor: str | None = None
    ) -> AsyncWatcher:
        """Follows every change at a path and beneath it, from now or from a watcher's cursor."""
        fields = {"path": path, "space": space, "cursor": cursor}
        return AsyncWatcher(await run_async(lambda: Feed(self._client, fields)))

    async def close(self) -> None:
        """Stops the background work, which resumes when the store is next opened."""
        await run_async(self._client.handle.close)

    async def __aenter__(self) -> "AsyncMemory":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
