"""An exception for each thing that a caller can do about a failure."""

from collections.abc import Iterator
from contextlib import contextmanager

from ._native import Failure


class RemanentError(Exception):
    """A failed call. `code` is the API's own, and the message names the cause."""

    code = "internal"


class InvalidInputError(RemanentError, ValueError):
    """The input is wrong or over a limit. Nothing was changed."""

    code = "invalid_input"


class NotFoundError(RemanentError, LookupError):
    """What the call names does not exist."""

    code = "not_found"


class AlreadyExistsError(RemanentError):
    """The id is taken. Nothing was changed."""

    code = "already_exists"


class ConditionFailedError(RemanentError):
    """A conditional write found something else. Nothing was changed."""

    code = "condition_failed"


class UnauthorizedError(RemanentError, PermissionError):
    """The key is missing, unknown or revoked."""

    code = "unauthorized"


class ForbiddenError(RemanentError, PermissionError):
    """The key does not allow this."""

    code = "forbidden"


class UnavailableError(RemanentError, ConnectionError):
    """A server or the store is busy or out of reach. A write may have been applied."""

    code = "unavailable"


class StoreError(RemanentError, OSError):
    """The store is full, damaged or from a later release, or a file could not be used."""

    code = "store"


class ModelError(RemanentError):
    """A model is not configured, or could not be loaded or run."""

    code = "model"


class WorkerError(RemanentError):
    """A worker of your own failed."""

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

# Tracebacks and pickles then name them as users do.
for _kind in (RemanentError, *RemanentError.__subclasses__()):
    _kind.__module__ = "remanent"


@contextmanager
def translate_errors() -> Iterator[None]:
    """Turns the native half's failures into these."""
    try:
        yield
    except Failure as failure:
        code, message = failure.args
        error = _BY_CODE.get(code, RemanentError)(message)
        error.code = code
        raise error from None
