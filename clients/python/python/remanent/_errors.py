"""The exception classes, one for each way in which a caller can handle a failure."""

from collections.abc import Iterator
from contextlib import contextmanager

from ._native import Failure


class RemanentError(Exception):
    """A failed call. `code` is the API's error code, and the message names the cause."""

    code = "internal"


class InvalidInputError(RemanentError, ValueError):
    """The input is wrong or over a limit. Nothing was changed."""

    code = "invalid_input"


class NotFoundError(RemanentError, LookupError):
    """The requested item does not exist."""

    code = "not_found"


class AlreadyExistsError(RemanentError):
    """The id is taken. Nothing was changed."""

    code = "already_exists"


class ConditionFailedError(RemanentError):
    """A conditional write's condition did not hold. Nothing was changed."""

    code = "condition_failed"


class UnauthorizedError(RemanentError, PermissionError):
    """The key is missing, unknown or revoked."""

    code = "unauthorized"


class ForbiddenError(RemanentError, PermissionError):
    """The key does not allow this."""

    code = "forbidden"


class UnavailableError(RemanentError, ConnectionError):
    """A server or the store is busy or unreachable. A write may have been applied."""

    code = "unavailable"


class StoreError(RemanentError, OSError):
    """The store is full, damaged or from a later release, or a file could not be used."""

    code = "store"


class ModelError(RemanentError):
    """A model is not configured, or could not be loaded or run."""

    code = "model"


class WorkerError(RemanentError):
    """A custom worker failed."""

    code = "worker"


_BY_CODE: dict[str, type[RemanentError]] = {
    **{kind.code: kind for kind in RemanentError.__subclasses__()},
    "too_large": InvalidInputError,
    "busy": UnavailableError,
    "request_timeout": UnavailableError,
    "store_full": StoreError,
    "newer_format": StoreError,
    "io": StoreError,
}

# So that tracebacks and pickles use the public names.
for _kind in (RemanentError, *RemanentError.__subclasses__()):
    _kind.__module__ = "remanent"


@contextmanager
def translate_errors() -> Iterator[None]:
    """Converts the native module's `Failure` to the exceptions above."""
    try:
        yield
    except Failure as failure:
        code, message = failure.args
        error = _BY_CODE.get(code, RemanentError)(message)
        error.code = code
        raise error from None
