"""A Python worker's view of one workflow run."""

import json
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .._errors import translate_errors
from .._json import encode
from .._native import Request
from . import _convert, constants
from ._convert import Json
from ._memory_manager import MemoryManager
from ._models import BaseModel
from ._monitor import BaseMonitor
from ._records import Message

# The argument that holds the key of a run's `DirectCall`.
CALL = "__call"
# A placeholder in the engine for a result that is kept in Python.
KEPT = {"__kept": True}
# The arguments that the built-in workers read.
_ARGUMENTS = ("query", "timestamp", "memory_id")


@dataclass
class DirectCall:
    """The arguments and result of an operation called from Python. They need not be JSON."""

    kwargs: Json
    result: Any = None


@dataclass
class Environment:
    """State shared by all runs of one configuration."""

    # The configuration as the engine has it.
    document: Json = field(default_factory=dict)
    models: dict[str, BaseModel] = field(default_factory=dict)
    monitor: BaseMonitor = field(default_factory=BaseMonitor)

    def service(self, setting: str) -> Any:
        return self.document["memory_service"][setting]


class Run:
    def __init__(
        self, request: Request, environment: Environment, calls: dict[str, DirectCall]
    ) -> None:
        self._request = request
        self._context = request.context
        self.environment = environment
        self.should_continue = True
        about = json.loads(request.input)
        self.user: str = about["user"]
        self.operation: str = about["operation"]
        self.assistant: str = environment.service("assistant_name")
        self.manager = MemoryManager(self.call, self.user, self.assistant)
        self._direct = calls.get(self.call("get", CALL))
        if constants.CHAT_KWARGS not in self._context:
            known = {name: self.call("get", name) for name in _ARGUMENTS}
            kwargs = {name: value for name, value in known.items() if value is not None}
            given = dict(self._direct.kwargs) if self._direct else kwargs
            self._context.setdefault(constants.CHAT_KWARGS, given)
        self._kwargs_before = dict(self._context[constants.CHAT_KWARGS])

    def call(self, name: str, input: Any) -> Any:
        with translate_errors():
            return json.loads(self._request.call(name, encode(input)))

    @cached_property
    def _queued(self) -> list[Message]:
        return _convert.messages(self.call, self.user, self.call("messages", None))

    def _groups(self) -> list[list[Message]]:
        count = self.environment.service("contextual_msg_max_count")
        return _convert.groups(self._queued) or _convert.last_groups(self.call, self.user, count)

    def get(self, key: str) -> Any:
        match key:
            case constants.WORKFLOW_NAME:
                return self.operation
            case constants.TARGET_NAME:
                return self.user
            case constants.USER_NAME:
                return self.assistant
            case constants.MEMORY_MANAGER:
                return self.manager
            case constants.CHAT_MESSAGES:
                return self._groups()
            case constants.CHAT_MESSAGES_SCATTER if self._queued or key not in self._context:
                return [message for group in self._groups() for message in group]
            case constants.QUERY_WITH_TS:
                query = self.call("get", "query") or ""
                return query, _convert.seconds(self.call("get", "timestamp"))
            case constants.RESULT:
                result = self.call("get", key)
                if result == KEPT:
                    return self._context[key]
                is_messages = _convert.is_messages(result)
                return _convert.messages(self.call, self.user, result) if is_messages else result
        return self._context.get(key)

    def set(self, key: str, value: Any) -> None:
        self._context[key] = value
        if key == constants.QUERY_WITH_TS:
            self.call("set", ["query", value[0]])
            self.call("set", ["timestamp", _convert.local(value[1])])
        elif key == constants.CHAT_MESSAGES_SCATTER and self._queued:
            self._queued = [message for message in value if message._source]
            self.call("retain_messages", [message._source for message in self._queued])
        elif key == constants.RESULT:
            self.call("set", [key, self._for_engine(value)])

    def _for_engine(self, result: Any) -> Any:
        if result is None or isinstance(result, str):
            return result
        if self._direct:
            self._direct.result = result
            return KEPT
        # A chat takes its history from the result of `read_message`.
        if isinstance(result, list) and all(isinstance(item, Message) for item in result):
            return [
                {"id": "", **_convert.stored(self.user, item), **(item._source or {})}
                for item in result
            ]
        return result if is_json(result) else str(result)

    def finish(self) -> None:
        self.manager._flush()
        kwargs = self._context[constants.CHAT_KWARGS]
        for name in _ARGUMENTS:
            if kwargs.get(name) != self._kwargs_before.get(name):
                self.call("set", [name, kwargs.get(name)])


current: ContextVar[Run] = ContextVar("run")


def is_json(value: object) -> bool:
    """Returns true for plain JSON data. Encoding any other iterable might consume it."""
    if not isinstance(value, str | int | float | list | tuple | dict | None):
        return False
    try:
        json.dumps(value, allow_nan=False)
        encode(value)
    except (TypeError, ValueError):
        return False
    return True
