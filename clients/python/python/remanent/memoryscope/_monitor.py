"""A monitor of your own."""

import inspect
from collections.abc import Callable
from typing import Any


class BaseMonitor:
    """Hears of each step's cost, one report at a time.

    A method is given only those keywords that it has a parameter for.
    """

    def __init__(self, **kwargs: Any) -> None:
        self.kwargs = kwargs

    def add(self, **report: Any) -> None:
        """A worker has run: `step`, `seconds`."""

    def add_token(self, **report: Any) -> None:
        """A model was called: `step`, `seconds`, `input_tokens`, `output_tokens`, `failed`."""

    def flush(self) -> None:
        """Comes before `close`."""

    def close(self) -> None:
        """The `MemoryScope` is closing."""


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
