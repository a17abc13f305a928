"""The memory service, which stores messages and runs operations."""

import logging
import uuid
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import Any

from .._errors import InvalidInputError
from . import _convert
from ._convert import Json
from ._engine import Engine
from ._records import Message
from ._run import CALL, KEPT, DirectCall, is_json

_log = logging.getLogger("remanent")
# The built-in workers read these, so a value that cannot be encoded is an error.
_STOCK_ARGUMENTS = ("query", "timestamp", "memory_id", "conversation", "subject", "agent")


class MemoryScopeService:
    """Each operation is also a method of its own name, such as `retrieve_memory(query=…)`."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._name = name

    @property
    def human_name(self) -> str:
        return str(self._engine.loaded.host.environment.service("human_name"))

    @property
    def assistant_name(self) -> str:
        return str(self._engine.loaded.host.environment.service("assistant_name"))

    @property
    def op_description_dict(self) -> dict[str, str]:
        return dict(self._engine.loaded.description["operations"])

    def init_service(self, **kwargs: Any) -> None:
        """Validates and applies any changes to the configuration. Calling it is optional."""
        _ = self._engine.loaded

    def add_messages_pair(self, messages: Message | Iterable[Message]) -> None:
        """Stores an exchange durably. Each human in it gets their own turns and the assistant's."""
        messages = [messages] if isinstance(messages, Message) else list(messages)
        if not messages:
            raise InvalidInputError("`messages` is empty")
        speakers = [self._human_of(message) for message in messages]
        humans = list(dict.fromkeys(filter(None, speakers))) or [self.human_name]
        records = []
        for human in humans:
            latest = 0.0
            for message, speaker in zip(messages, speakers, strict=True):
                if speaker not in (None, human):
                    continue
                record = _convert.stored(human, message)
                if speaker is None and message.role == "user":
                    record["role"] = "assistant"
                if not (message.content or "").strip():
                    # Such as a reply that only called a tool. It must not cost the other turns.
                    if not message.meta_data:
                        continue
                    record.update(text="", parts=[{"type": "text", "text": message.content or ""}])
                # Use sub-second time, or the message could sort before turns stored just earlier.
                if 0 <= message._made - message.time_created < 2:
                    latest = max(latest, message._made)
                    record["time"] = datetime.fromtimestamp(latest).astimezone().isoformat()
                records.append(record)
        if records:
            self._engine.call("add", records)

    def _human_of(self, message: Message) -> str | None:
        if message.role != "user" or message.role_name == self.assistant_name:
            return None
        return message.role_name or self.human_name

    def get_chat_messages_scatter(self, recent_n_pair: int, role_name: str = "") -> list[Message]:
        """The messages of one human's latest exchanges."""
        user = role_name or self.human_name
        groups = _convert.last_groups(self._engine.call, user, recent_n_pair)
        return [message for group in groups for message in group]

    def run_operation(self, name: str, role_name: str | None = "", **kwargs: Any) -> Any:
        """Runs an operation for a human. An unknown name logs a warning and returns `None`."""
        if name not in self.op_description_dict:
            _log.warning("there is no operation `%s`", name)
            return None
        user, token, direct = role_name or self.human_name, uuid.uuid4().hex, DirectCall(kwargs)
        arguments = {k: v for k, v in kwargs.items() if k in _STOCK_ARGUMENTS or is_json(v)}
        if isinstance(arguments.get("timestamp"), int | float) and 0 <= kwargs["timestamp"] < 1e10:
            arguments["timestamp"] = _convert.local(kwargs["timestamp"])
        calls = self._engine.loaded.host.calls
        calls[token] = direct
        try:
            operation = {"user": user, "name": name, "arguments": {**arguments, CALL: token}}
            answer = self._engine.call("run_operation", operation)
        finally:
            del calls[token]
        self._engine.log_notices(answer)
        if answer["result"] == KEPT:
            return direct.result
        if _convert.is_messages(answer["result"]):
            stored = _convert.unrounded(self._engine.call, user, answer["result"])
            return _convert.messages(self._engine.call, user, stored)
        return answer["result"]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self.op_description_dict:
            raise AttributeError(f"there is no operation `{name}`")
        return partial(self.run_operation, name)

    def register_operation(self, name: str, operation_config: Json, **kwargs: Any) -> None:
        """Adds an operation to the configuration. An existing one of that name is kept."""
        operations = self._engine.config["memory_service"][self._name]["memory_operations"]
        if operations.get(name):
            _log.warning("the operation `%s` is registered already", name)
            return
        before, was_stale = dict(operations), self._engine.is_stale
        operations[name] = dict(operation_config)
        self._engine.is_stale = True
        try:
            self.init_service()
        except BaseException:
            operations.clear()
            operations.update(before)
            self._engine.is_stale = was_stale
            raise

    def start_backend_service(self, name: str | None = None, **kwargs: Any) -> None:
        """Starts one background operation, or all, for every human who has something new."""
        self._engine.start(name or None)

    def stop_backend_service(self, wait_service: bool = False) -> None:
        """Stops the background operations. Unfinished jobs stay queued in the store."""
        self._engine.stop(wait_service)

    def costs(self) -> list[Json]:
        """Runs, calls, tokens and seconds for each step, since the store was opened."""
        return list(self._engine.call("costs", None))
