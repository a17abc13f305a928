"""The base classes of custom workers."""

import asyncio
import contextvars
import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, as_completed
from functools import cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .. import _native, _threads
from .._errors import translate_errors
from . import constants
from ._memory_manager import MemoryManager
from ._models import BaseModel, EngineModel
from ._monitor import BaseMonitor
from ._records import LanguageEnum, Message, ModelEnum
from ._run import Run, current

_tasks: contextvars.ContextVar[list[Any]] = contextvars.ContextVar("tasks")


class BaseWorker:
    """A step of a workflow. Override `_run`, and `_parse_params` to read its parameters.

    One instance serves every run. Runs may be concurrent, each with its own context. A run is
    retried after a write conflict, so side effects must be idempotent.
    """

    def __init__(self, name: str = "", raise_exception: bool = True, **kwargs: Any) -> None:
        self.name = name or type(self).__name__
        self.raise_exception = raise_exception
        self.kwargs = kwargs
        self.logger = logging.getLogger(f"remanent.worker.{self.name}")
        self._parse_params(**kwargs)

    def _parse_params(self, **kwargs: Any) -> None:
        """Takes the parameters that the configuration gives it."""

    def _run(self) -> None:
        raise NotImplementedError("a worker needs `_run`")

    def run(self) -> None:
        _tasks.set([])
        try:
            self._run()
        except Exception as error:
            if self.raise_exception:
                raise
            self.logger.warning("it raised %s, and the workflow goes on", type(error).__name__)

    @property
    def _current(self) -> Run:
        try:
            return current.get()
        except LookupError:
            raise RuntimeError("a worker has a context only while it runs") from None

    @property
    def continue_run(self) -> bool:
        """Set it to false to end the workflow after this stage."""
        return self._current.should_continue

    @continue_run.setter
    def continue_run(self, value: bool) -> None:
        self._current.should_continue = value

    def get_workflow_context(self, key: str, default: Any = None) -> Any:
        value = self._current.get(key)
        return default if value is None else value

    def set_workflow_context(self, key: str, value: Any) -> None:
        self._current.set(key, value)

    def has_content(self, key: str) -> bool:
        return self._current.get(key) is not None

    def submit_thread_task(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        task = partial(contextvars.copy_context().run, fn, *args, **kwargs)
        _tasks.get().append(_threads.unlimited.start(task))

    def gather_thread_result(self) -> Iterator[Any]:
        return (future.result() for future in as_completed(_take(threads=True)))

    def submit_async_task(
        self, fn: Callable[..., Awaitable[Any]], *args: Any, **kwargs: Any
    ) -> None:
        _tasks.get().append(partial(fn, *args, **kwargs))

    def gather_async_result(self) -> list[Any]:
        async def gather() -> list[Any]:
            return await asyncio.gather(*(start() for start in _take(threads=False)))

        return asyncio.run(gather())


def _take(threads: bool) -> list[Any]:
    tasks = _tasks.get()
    taken = [task for task in tasks if isinstance(task, Future) == threads]
    tasks[:] = [task for task in tasks if isinstance(task, Future) != threads]
    return taken


class MemoryBaseWorker(BaseWorker):
    """A worker with access to the run's messages, memories, models and prompts."""

    # Its prompts are in the YAML or JSON file of this name. Default: its class's own file.
    FILE_PATH: str = ""

    def __init__(
        self,
        embedding_model: str = "",
        generation_model: str = "",
        rank_model: str = "",
        **kwargs: Any,
    ) -> None:
        self._model_names = {
            ModelEnum.EMBEDDING_MODEL: embedding_model,
            ModelEnum.GENERATION_MODEL: generation_model,
            ModelEnum.RANK_MODEL: rank_model,
        }
        super().__init__(**kwargs)

    @property
    def workflow_name(self) -> str:
        return self._current.operation

    @property
    def target_name(self) -> str:
        """The human, whose memory it is."""
        return self._current.user

    @property
    def user_name(self) -> str:
        """The assistant."""
        return self._current.assistant

    @property
    def chat_kwargs(self) -> dict[str, Any]:
        """The operation's arguments."""
        kwargs: dict[str, Any] = self._current.get(constants.CHAT_KWARGS)
        return kwargs

    @property
    def chat_messages(self) -> list[list[Message]]:
        """The messages that are being consolidated, or else the chat's latest exchanges."""
        return list(self._current.get(constants.CHAT_MESSAGES))

    @property
    def chat_messages_scatter(self) -> list[Message]:
        """`chat_messages` as a flat list. Assign a subset to exclude the rest from extraction."""
        return list(self._current.get(constants.CHAT_MESSAGES_SCATTER))

    @chat_messages_scatter.setter
    def chat_messages_scatter(self, value: list[Message]) -> None:
        self._current.set(constants.CHAT_MESSAGES_SCATTER, value)

    @property
    def memory_manager(self) -> MemoryManager:
        return self._current.manager

    @property
    def monitor(self) -> BaseMonitor:
        return self._current.environment.monitor

    @property
    def language(self) -> LanguageEnum:
        return LanguageEnum(self._current.environment.document["global"].get("language", "en"))

    @property
    def generation_model(self) -> BaseModel:
        return self._model(ModelEnum.GENERATION_MODEL)

    @property
    def embedding_model(self) -> BaseModel:
        return self._model(ModelEnum.EMBEDDING_MODEL)

    @property
    def rank_model(self) -> BaseModel:
        return self._model(ModelEnum.RANK_MODEL)

    def _model(self, kind: ModelEnum) -> BaseModel:
        name, environment = self._model_names[kind] or kind.value, self._current.environment
        if name in environment.models:
            return environment.models[name]
        is_further = name != kind.value and name in environment.document["model"]
        return EngineModel(kind, self._current.call, self.name, name if is_further else None)

    @property
    def prompt_handler(self) -> Any:
        """Its prompts in the configured language, as attributes and as `prompt_dict`."""
        language = self.language.value
        texts = {name: it[language] for name, it in self._prompts.items() if language in it}
        return SimpleNamespace(**texts, prompt_dict=texts)

    @cached_property
    def _prompts(self) -> dict[str, dict[str, str]]:
        own = Path(self.FILE_PATH or inspect.getfile(type(self)))
        beside = (own.with_suffix(suffix) for suffix in (".yaml", ".json"))
        files = [path for path in beside if path.exists()][:1]
        files += [self.kwargs["prompt_file"]] if self.kwargs.get("prompt_file") else []
        with translate_errors():
            tables = [json.loads(_native.read_document(path)) for path in files]
        prompts: dict[str, dict[str, str]] = {}
        for table in [*tables, self.kwargs.get("prompt_dict") or {}]:
            for name, texts in table.items():
                prompts.setdefault(name, {}).update({k: v.strip() for k, v in texts.items()})
        return prompts

    def get_language_value(self, languages: dict[Any, Any] | list[dict[Any, Any]]) -> Any:
        if isinstance(languages, list):
            return [each[self.language] for each in languages]
        return languages[self.language]

    def prompt_to_msg(
        self, system_prompt: str, few_shot: str, user_query: str, concat_system_prompt: bool = True
    ) -> list[Message]:
        parts = [system_prompt] * concat_system_prompt + [few_shot, user_query]
        return [
            Message(role="system", content=system_prompt.strip()),
            Message(role="user", content="\n".join(part.strip() for part in parts)),
        ]
