"""Owns the native service, and reopens it when the configuration changes."""

import json
import logging
import os
import threading
from collections import deque
from functools import partial
from typing import Any

from .. import _settings, _threads
from .._errors import InvalidInputError, RemanentError, translate_errors
from .._handle import Handle
from .._json import encode
from .._native import Service
from ._convert import Json
from ._custom import CustomComponents, separate
from ._host import Host
from ._run import current

_log = logging.getLogger("remanent")
# These notices are logged at INFO, and all others at WARNING.
_ROUTINE = {"ignored_reply", "no_messages", "unembedded"}


class LoadedConfig:
    """The native service opened for one configuration."""

    def __init__(
        self, settings: str, setup: str, custom: CustomComponents, schedule: "Schedule"
    ) -> None:
        self.host = Host(custom)
        store = json.loads(settings)["store"]
        opening = partial(_open, settings, setup, self.host, schedule)
        self.handle = Handle(opening, None if _settings.is_url(store) else store)
        self.description: Json = self.call("describe", None)

    def call(self, name: str, input: Any) -> Any:
        try:
            with self.handle.use() as service:
                return json.loads(service.call(name, encode(input)))
        except RemanentError as error:
            raise error from self.host.cause_of(error)


class Schedule:
    """The background operations that this process has started. `None` is all of them."""

    def __init__(self) -> None:
        self.names: set[str | None] = set()
        self.process = os.getpid()


def _open(settings: str, setup: str, host: Host, schedule: Schedule) -> Service:
    with translate_errors():
        service, requests = Service.open(settings, setup)
        described = json.loads(service.call("describe", "null"))
        host.environment.document = described["document"]
        threading.Thread(target=host.serve, args=[requests], name="remanent", daemon=True).start()
        if schedule.process != os.getpid():
            schedule.names, schedule.process = set(), os.getpid()
        for name in schedule.names & {None, *described["operations"]}:
            service.call("start", encode(name))
    return service


class Engine:
    def __init__(self, settings: Json, config: Json, folder: str, arguments: Json) -> None:
        self.config = config
        self.is_stale = True
        self._settings = encode(settings)
        self._folder = folder
        self.arguments = arguments
        self._schedule = Schedule()
        self._lock = threading.RLock()
        self._loaded: LoadedConfig | None = None
        self._is_closed = False
        self._logged: deque[Json] = deque(maxlen=64)

    @property
    def loaded(self) -> LoadedConfig:
        """Reloads the configuration if it has changed. After an error, the old one stays in use."""
        if self._loaded is not None and not self.is_stale:
            return self._loaded
        with self._lock:
            if self._is_closed:
                raise InvalidInputError("the memory is closed")
            if self._loaded is None or self.is_stale:
                old, self._loaded = self._loaded, self._load(self._loaded)
                self.is_stale = False
                if old:
                    # Calls in flight finish with the old configuration.
                    old.call("stop", False)
                    old.handle.release()
            return self._loaded

    def _load(self, old: LoadedConfig | None) -> LoadedConfig:
        earlier = old.host.custom if old else CustomComponents()
        document, arguments, custom = separate(self.config, self.arguments, earlier)
        setup = {
            "document": document,
            "folder": self._folder,
            "arguments": arguments,
            "workers": list(custom.workers),
            "models": [custom.label(name) for name in custom.models],
            "has_monitor": custom.monitor is not None,
        }
        load = partial(LoadedConfig, self._settings, encode(setup), custom, self._schedule)
        loaded = _threads.interruptibly(load)
        self.log_notices(loaded.description)
        return loaded

    def call(self, name: str, input: Any) -> Any:
        # A worker calls through its run, so that the engine can reject a call that would deadlock.
        run = current.get(None)
        if run and run.environment is self.loaded.host.environment:
            return run.call(name, input)
        return _threads.interruptibly(partial(self.loaded.call, name, input))

    def start(self, name: str | None) -> None:
        _threads.interruptibly(partial(self.loaded.call, "start", name))
        self._schedule.names.add(name)

    def stop(self, waits: bool) -> None:
        self._schedule.names.clear()
        if self._loaded and not self._is_closed:
            # A worker that waited for the stop would deadlock.
            waits = waits and current.get(None) is None
            _threads.interruptibly(partial(self._loaded.call, "stop", waits))

    def close(self, waits: bool) -> None:
        if self._is_closed or self._loaded is None:
            return
        try:
            self.stop(waits)
        finally:
            self._is_closed = True
            _threads.interruptibly(self._loaded.handle.close)
        if monitor := self._loaded.host.custom.monitor:
            monitor.flush()
            monitor.close()

    def log_notices(self, answer: Json) -> None:
        """Logs an answer's notices, skipping those logged recently."""
        for notice in answer.get("notices", []):
            if notice not in self._logged.copy():
                self._logged.append(notice)
                level = logging.INFO if notice["code"] in _ROUTINE else logging.WARNING
                _log.log(level, "%s", notice["message"])
