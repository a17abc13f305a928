"""Handles the engine's requests to run a custom worker, model or monitor."""

import contextvars
import json
import logging
import threading
import traceback
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from .. import _threads
from .._errors import RemanentError
from .._json import encode
from .._native import Request, Requests
from . import _models, _monitor
from ._custom import CustomComponents
from ._run import DirectCall, Environment, Run, current

_log = logging.getLogger("remanent")


class Host:
    def __init__(self, custom: CustomComponents) -> None:
        self.custom = custom
        self.environment = Environment({}, custom.models, custom.monitor or _monitor.BaseMonitor())
        self.calls: dict[str, DirectCall] = {}
        self.streams: dict[str, Callable[[str], None]] = {}
        self._failures: deque[tuple[str, str, BaseException]] = deque(maxlen=8)

    def serve(self, requests: Requests) -> None:
        """Handles requests until the engine closes."""
        monitoring = threading.Lock()
        while request := requests.take():
            answer = partial(self._answer, request, monitoring)
            _threads.unlimited.start(partial(contextvars.Context().run, answer))

    def cause_of(self, error: RemanentError) -> BaseException | None:
        """Returns the exception in custom code that caused the engine's error, if known."""
        for name, message, cause in reversed(self._failures.copy()):
            if f"`{name}`" in str(error) and message in str(error):
                return cause
        return None

    def _answer(self, request: Request, monitoring: threading.Lock) -> None:
        try:
            request.finish(encode(self._do(request, monitoring)))
        except BaseException as error:
            # The message is stored, and another exception's text may quote user data.
            is_ours = isinstance(error, _models.BadResponse | RemanentError)
            message = str(error) if is_ours else f"it raised {type(error).__name__}"
            self._failures.append((request.name, message, error))
            request.fail(message)
            place = "".join(traceback.format_tb(error.__traceback__)[-1:]).rstrip()
            _log.warning("%s failed: %s\n%s", request.name or "the monitor", message, place)

    def _do(self, request: Request, monitoring: threading.Lock) -> Any:
        if request.kind == "worker":
            run = Run(request, self.environment, self.calls)
            current.set(run)
            self.custom.workers[request.name].run()
            run.finish()
            return bool(run.should_continue)
        input = json.loads(request.input)
        if request.kind == "delta":
            return self.streams[request.name](input)
        if request.kind == "cost":
            with monitoring:
                _monitor.report(self.environment.monitor, input)
            return None
        name = next(name for name in self.custom.models if self.custom.label(name) == request.name)
        model = self.custom.models[name]
        if request.kind == "generate":
            return _models.generate(model, input, lambda it: _show(request, it))
        return (
            _models.embed(model, input) if request.kind == "embed" else _models.rank(model, input)
        )


def _show(request: Request, delta: str) -> None:
    request.call("delta", encode(delta))
