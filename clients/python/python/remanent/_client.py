"""Makes blocking calls by operation id, in process or over HTTP."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from . import _settings
from ._errors import InvalidInputError
from ._handle import Handle
from ._json import UNSET, encode
from ._native import Connection
from ._settings import Location


class Client:
    def __init__(self, handle: Handle[Connection]) -> None:
        self.handle = handle

    @classmethod
    def open(
        cls,
        store: Location | None,
        api_key: str | None,
        timeout: float | None,
        settings: Mapping[str, Any],
    ) -> "Client":
        store = _settings.locate(store)
        settings = {name: value for name, value in settings.items() if value is not None}
        if _settings.is_server(store):
            if settings:
                raise InvalidInputError(f"`{next(iter(settings))}` is for the server to set")
            key = api_key or os.environ.get("REMANENT_API_KEY") or None
            handle = Handle(lambda: Connection.to_server(store, key, timeout))
        elif api_key is not None or timeout is not None:
            raise InvalidInputError("`api_key` and `timeout` need an http:// or https:// URL")
        else:
            own = encode(_settings.in_process(store, settings))
            config = encode(_settings.config(settings))
            file = None if _settings.is_url(store) else store
            handle = Handle(lambda: Connection.in_process(own, config), file)
        handle.open()
        return cls(handle)

    def prepare(
        self, operation: str, fields: Mapping[str, Any], file: Location | None = None
    ) -> Callable[[], Any]:
        """Encodes the input now, and returns a function that makes the call on any thread."""
        request = encode({name: value for name, value in fields.items() if value is not UNSET})

        def call() -> Any:
            with self.handle.use() as connection:
                if file is None:
                    return json.loads(connection.call(operation, request))
                if operation == "import_memory":
                    return json.loads(connection.upload(operation, request, file))
                return connection.download(operation, request, file)

        return call
