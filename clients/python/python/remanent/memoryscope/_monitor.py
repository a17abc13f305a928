"""The base class of custom monitors."""

import inspect
from collections.abc import Callable
from typing import Any


class BaseMonitor:
    """Receives each step's cost, one report at a time.

    Each method is passed only the keyword arguments that it accepts.
    """

    def __init__(self, **kwargs: Any) -> None:
        self.kwargs = kwargs

    def add(self, **report: Any) -> None:
        """Called after a worker runs, with `step` and `seconds`."""

    def add_token(self, **report: Any) -> None:
        """Reports a model call: `step`, `seconds`, `input_tokens`, `output_tokens`, `failed`."""

    def flush(self) -> None:
        """Called before `close`."""

    def close(self) -> None:
        """Called when the `MemoryScope` closes."""


def report(monitor: BaseMonitor, cost: dict[str, Any]) -> None:
    if cost["runs"]:
        _call_with_accepted(monitor.add, step=cost["step"], seconds=cost["run_seconds"])
    if cost["calls"]:
        _call_with_accepted(
            monitor.add_token,
            step=cost["step"],
            seconds=cost["call_seconds"],
            input_tokens=cost["input_tokens"],
            output_tokens=cost["output_tokens"],
            failed=bool(cost["failed_calls"]),
        )


def _call_with_accepted(method: Callable[..., None], **keywords: Any) -> None:
    parameters = inspect.signature(method).parameters
    if not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        keywords = {name: value for name, value in keywords.items() if name in parameters}
    method(**keywords)
