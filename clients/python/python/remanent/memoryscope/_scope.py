"""`MemoryScope`: a configuration, with its service and its chat."""

import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from .. import _native, _settings
from .._errors import InvalidInputError, translate_errors
from .._settings import Location
from . import _dump
from ._arguments import Arguments
from ._chat import ApiMemoryChat
from ._convert import Json
from ._engine import Engine
from ._models import BaseModel
from ._monitor import BaseMonitor
from ._service import MemoryScopeService
from ._terminal import CliMemoryChat
from ._workers import BaseWorker


class MemoryScope:
    def __init__(
        self,
        config_path: Location | None = None,
        arguments: Arguments | None = None,
        *,
        store: Location | None = None,
        workers: Mapping[str, BaseWorker | type[BaseWorker]] | None = None,
        models: Mapping[str, BaseModel | type[BaseModel]] | None = None,
        monitor: BaseMonitor | type[BaseMonitor] | None = None,
        **kwargs: Any,
    ) -> None:
        """Loads a configuration file, applies `arguments` or the same as keywords, and opens.

        `store` is a path or URL as for `remanent.Memory`, though not a server's. `workers`,
        `models` and `monitor` put classes or instances of your own under the names that the
        configuration uses.
        """
        location = _settings.locate(store)
        if _settings.is_server(location):
            raise InvalidInputError("MemoryScope runs in this process: give a store, not a server")
        settings = {name: kwargs.pop(name) for name in _settings.STORE_SETTINGS if name in kwargs}
        flat = _flat(arguments, kwargs)
        self.config: Json = _read(config_path) if config_path else {}
        for node, given in (("worker", workers), ("model", models)):
            for name, custom in (given or {}).items():
                section = self._table(node).get(name) if isinstance(custom, type) else None
                self._table(node)[name] = {**(section or {}), "class": custom}
        if monitor is not None:
            self.config["monitor"] = {"class": monitor}
        chat = self._complete()

        folder = os.path.dirname(os.path.abspath(config_path)) if config_path else os.getcwd()
        self._engine = Engine(_settings.in_process(location, settings), self.config, folder, flat)
        stream = self._engine.loaded.description["document"]["memory_chat"]["stream"]
        self.default_memory_service = MemoryScopeService(self._engine, self._service_name)
        self._chat_class = str(flat.get("memory_chat_class") or chat.get("class")).split(".")[-1]
        kind = ApiMemoryChat if self._chat_class == "api_memory_chat" else CliMemoryChat
        self.default_memory_chat: ApiMemoryChat = kind(
            self._engine, self.default_memory_service, stream
        )

    def _table(self, *path: str) -> Json:
        table = self.config
        for depth, key in enumerate(path, 1):
            if table.get(key) is None:
                table[key] = {}
            if not isinstance(table := table[key], dict):
                raise InvalidInputError(f"`{'.'.join(path[:depth])}` must be a table")
        return table

    def _complete(self) -> Json:
        """Gives the configuration a chat and a service if it has none. Returns the chat."""
        chats, services = self._table("memory_chat"), self._table("memory_service")
        self._chat_name = next(iter(chats), "memory_chat")
        chats.setdefault(self._chat_name, {"stream": True})
        chat = self._table("memory_chat", self._chat_name)
        chat.setdefault("class", "core.chat.cli_memory_chat")
        self._service_name = chat.get("memory_service") or next(iter(services), "memory_service")
        if services and self._service_name not in services:
            raise InvalidInputError(f"`memory_service.{self._service_name}` is missing")
        service = self._table("memory_service", self._service_name)
        service["human_name"] = service.get("human_name") or "user"
        service["assistant_name"] = service.get("assistant_name") or "AI"
        if service.get("memory_operations") is None:
            service["memory_operations"] = {
                "consolidate_memory": {},
                "reflect_and_reconsolidate": {},
            }
        for node in ("worker", "model"):
            self._table(node)
        return chat

    @property
    def memory_chat_dict(self) -> dict[str, ApiMemoryChat]:
        return {self._chat_name: self.default_memory_chat}

    @property
    def memory_service_dict(self) -> dict[str, MemoryScopeService]:
        return {self._service_name: self.default_memory_service}

    def add_node_object(self, node: str, name: str, config: Json) -> None:
        """Adds a section such as a worker's, for the next call. `class` may be a class."""
        self._table(node)[name] = dict(config)
        self._engine.is_stale = True

    def pop_node_object(self, node: str, name: str) -> Any:
        self._engine.is_stale = True
        return self._table(node).pop(name, None)

    def clear_node_all(self, node: str) -> None:
        self._table(node).clear()
        self._engine.is_stale = True

    def dump_config(
        self, file_type: Literal["json", "yaml"] = "yaml", file_path: Location | None = None
    ) -> str:
        """The configuration in use, with the arguments applied, and without any keys."""
        if file_type not in ("json", "yaml"):
            raise InvalidInputError('`file_type` must be "json" or "yaml"')
        names = self._chat_name, self._service_name, self._chat_class
        document = _dump.document(self._engine, *names)
        text = _dump.as_json(document) if file_type == "json" else _dump.as_yaml(document)
        if file_path:
            Path(file_path).write_text(text, encoding="utf-8")
        return text

    def close(self) -> None:
        """Stops the background operations, waits for those under way, and closes the store."""
        self._engine.close(waits=True)

    def __enter__(self) -> "MemoryScope":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._engine.close(waits=kind is not KeyboardInterrupt)

    @classmethod
    def cli_memory_chat(cls, **kwargs: Any) -> None:
        """Chats in the terminal."""
        with cls(**kwargs) as scope:
            stream = scope.default_memory_chat.stream
            CliMemoryChat(scope._engine, scope.default_memory_service, stream).run()


def _read(path: Location) -> Json:
    with translate_errors():
        document = json.loads(_native.read_document(path))
    if not isinstance(document, dict):
        raise InvalidInputError(f"{path} must be a table of sections, such as `global`")
    return document


def _flat(arguments: Arguments | None, keywords: Json) -> Json:
    names = [field.name for field in dataclasses.fields(Arguments)]
    if arguments is None and keywords:
        # Compare names exactly: on Windows, `environ["language"]` finds the unrelated `LANGUAGE`.
        variables = {name: text for name, text in os.environ.items() if name in names and text}
        keywords = {**keywords, **variables}
    given = {**{name: getattr(arguments, name) for name in names if arguments}, **keywords}
    return {name: value for name, value in given.items() if value is not None and value != {}}
