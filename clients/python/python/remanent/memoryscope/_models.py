"""The base class of custom models, and the adapter through which workers call the engine's."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import Any

from ._convert import Call, Json
from ._records import Message, ModelEnum, ModelResponse, ModelResponseGen


class BaseModel:
    """A model of your own. Set `m_type`, and override `call` or the three steps that it takes.

    | `m_type`   | `call` is given               | It returns                              |
    |------------|-------------------------------|-----------------------------------------|
    | generation | `messages`, `stream`, options | `message`, or responses with a `delta`  |
    | embedding  | `text`, a list                | `embedding_results`, a vector for each  |
    | rank       | `query`, `documents`          | `rank_scores`, by each document's index |

    Several threads may call it at once.
    """

    m_type: ModelEnum | None = None

    def __init__(
        self,
        model_name: str = "",
        module_name: str = "",
        timeout: float | None = None,
        max_retries: int = 3,
        retry_interval: float = 1.0,
        kwargs_filter: bool = True,
        raise_exception: bool = True,
        **kwargs: Any,
    ) -> None:
        self.model_name = model_name
        self.module_name = module_name
        self.timeout = timeout
        self.max_retries = max_retries
        self.retry_interval = retry_interval
        self.kwargs_filter = kwargs_filter
        self.raise_exception = raise_exception
        self.kwargs = kwargs

    def before_call(self, model_response: ModelResponse, **kwargs: Any) -> None:
        """Prepares the call."""

    def _call(self, model_response: ModelResponse, stream: bool = False, **kwargs: Any) -> Any:
        """Makes the call, and fills in the response. A false `status` causes a retry."""
        raise NotImplementedError("a model needs `call` or `_call`")

    def after_call(
        self, model_response: ModelResponse, **kwargs: Any
    ) -> ModelResponse | ModelResponseGen:
        """Returns the result of `call`."""
        return model_response

    def call(self, stream: bool = False, **kwargs: Any) -> Any:
        response = ModelResponse(m_type=self.m_type or ModelEnum.GENERATION_MODEL)
        self.before_call(model_response=response, stream=stream, **kwargs)
        for attempt in range(max(self.max_retries, 1)):
            time.sleep(attempt * self.retry_interval)
            response.status = True
            try:
                self._call(model_response=response, stream=stream, **kwargs)
            except Exception as error:
                if self.raise_exception:
                    raise
                response.status, response.details = False, str(error)
            if response.status:
                return self.after_call(model_response=response, stream=stream, **kwargs)
        return response

    async def async_call(self, **kwargs: Any) -> Any:
        return await asyncio.to_thread(self.call, **kwargs)


class BadResponse(Exception):
    """An invalid model response. Its message never contains user text."""


def generate(model: BaseModel, prompt: Json, show: Callable[[str], None]) -> Json:
    messages = [Message(**each) for each in prompt["messages"]]
    given = model.call(**{**prompt["params"], "messages": messages, "stream": prompt["stream"]})
    text, usage = "", {}
    for response in given if isinstance(given, Iterable) else [given]:
        message, usage = _checked(response).message, response.meta_data
        if message is None and not response.delta:
            continue
        delta = response.delta or (message.content.removeprefix(text) if message else "")
        text += delta
        if prompt["stream"] and delta:
            show(delta)
    tokens = {name: int(usage.get(name, 0)) for name in ("input_tokens", "output_tokens")}
    return {"text": text, **tokens}


def embed(model: BaseModel, texts: list[str]) -> Any:
    vectors = _checked(model.call(text=texts)).embedding_results
    # MemoryScope's own model gives a lone text's vector without a list around it.
    is_bare = len(vectors) > 0 and not isinstance(vectors[0], Iterable)
    return [vectors] if is_bare else vectors


def rank(model: BaseModel, question: Json) -> list[float]:
    scores = _checked(model.call(**question)).rank_scores
    # A model may omit the lowest-ranked documents.
    least = min([0.0, *scores.values()])
    return [float(scores.get(index, least)) for index in range(len(question["documents"]))]


def _checked(response: object) -> ModelResponse:
    if not isinstance(response, ModelResponse):
        raise BadResponse(f"it gave a {type(response).__name__} instead of a ModelResponse")
    if not response.status:
        raise BadResponse("its response has a false `status`")
    return response


class EngineModel(BaseModel):
    """Calls one of the engine's built-in models. It is valid for one run."""

    def __init__(self, m_type: ModelEnum, call: Call, step: str, llm: str | None) -> None:
        super().__init__()
        self.m_type, self._engine, self._step, self._llm = m_type, call, step, llm

    def call(self, stream: bool = False, **kwargs: Any) -> Any:
        response = ModelResponse(m_type=self.m_type or ModelEnum.GENERATION_MODEL)
        if self.m_type is ModelEnum.EMBEDDING_MODEL:
            text = kwargs["text"]
            vectors = self._engine("embed", [text] if isinstance(text, str) else text)
            response.embedding_results = vectors[0] if len(vectors) == 1 else vectors
        elif self.m_type is ModelEnum.RANK_MODEL:
            scores = self._engine("rank", [kwargs["query"], kwargs["documents"]])
            response.rank_scores = dict(enumerate(scores))
        else:
            response.message = Message(role="assistant", content=self._generate(**kwargs))
            response.delta = response.message.content if stream else ""
        return iter([response]) if stream else response

    def _generate(
        self, prompt: str = "", messages: Iterable[Message | Json] = (), **params: Any
    ) -> str:
        said = [each.model_dump() if isinstance(each, Message) else each for each in messages]
        turns = [[each["role"], each["content"]] for each in said] or [["user", prompt]]
        question = {"step": self._step, "llm": self._llm, "messages": turns, "params": params}
        return str(self._engine("generate", question))
