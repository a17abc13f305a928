"""The chat with memory."""

import queue
import uuid
from collections.abc import Iterable
from typing import Any, Literal

from .. import _threads
from .._errors import InvalidInputError
from ._convert import Json
from ._engine import Engine
from ._records import Message, ModelResponse, ModelResponseGen
from ._service import MemoryScopeService
from .constants import MEMORIES

History = Literal["auto"] | int | None


class ApiMemoryChat:
    def __init__(self, engine: Engine, memory_service: MemoryScopeService, stream: bool) -> None:
        self._engine = engine
        self.memory_service = memory_service
        self.stream = stream

    @property
    def human_name(self) -> str:
        return self.memory_service.human_name

    @property
    def assistant_name(self) -> str:
        return self.memory_service.assistant_name

    def start_backend_service(self, **kwargs: Any) -> None:
        self.memory_service.start_backend_service(**kwargs)

    def run_service_operation(self, name: str, role_name: str | None = None, **kwargs: Any) -> Any:
        return self.memory_service.run_operation(name, role_name=role_name, **kwargs)

    def chat_with_memory(
        self,
        query: str,
        role_name: str | None = None,
        system_prompt: str | None = None,
        memory_prompt: str | None = None,
        temporary_memories: str | Iterable[str] | None = None,
        history_message_strategy: History = "auto",
        remember_response: bool = True,
        **kwargs: Any,
    ) -> Any:
        """Recalls, calls the LLM, and stores both turns.

        Returns a `ModelResponse` or, if `stream` is set, a generator of them. The recalled text is
        in `meta_data["memories"]` of the final response.
        """
        history = history_message_strategy
        if history != "auto" and not isinstance(history, int | None):
            raise InvalidInputError('`history_message_strategy` must be "auto", a number or None')
        if isinstance(temporary_memories, str):
            temporary_memories = temporary_memories.splitlines()
        user = role_name or self.human_name
        turn = {
            "user": user,
            "query": query,
            "name": None if user in ("user", "用户") else user,
            "system_prompt": system_prompt or None,
            "memory_prompt": memory_prompt or None,
            "temporary_memories": list(temporary_memories or []),
            "history": None if history == "auto" else int(history or 0),
            "remember_response": bool(remember_response),
        }
        if self.stream:
            return self._streamed(turn)
        return self._finish(self._response(""), self._engine.call("chat", turn))

    def _streamed(self, turn: Json) -> ModelResponseGen:
        """Starts the turn at once. It is stored even if the caller stops reading the stream."""
        loaded, token = self._engine.loaded, uuid.uuid4().hex
        deltas: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        loaded.host.streams[token] = deltas.put

        def talk() -> Any:
            try:
                return loaded.call("chat", {**turn, "stream": token})
            finally:
                del loaded.host.streams[token]
                deltas.put(None)

        reply = _threads.unlimited.start(talk)

        def responses() -> ModelResponseGen:
            text, last = "", None
            for delta in iter(deltas.get, None):
                text += delta
                yield (last := self._response(text, delta))
            # Update the last response in place, because the caller reads the memories from it.
            whole = self._finish(last or self._response(""), reply.result())
            if last is None:
                yield whole

        return responses()

    def _response(self, text: str, delta: str = "") -> ModelResponse:
        message = Message(role="assistant", role_name=self.assistant_name, content=text)
        return ModelResponse(message=message, delta=delta)

    def _finish(self, response: ModelResponse, reply: Json) -> ModelResponse:
        self._engine.log_notices(reply)
        response.message = self._response(reply["text"]).message
        response.meta_data[MEMORIES] = reply["memories"]
        return response
