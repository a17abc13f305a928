"""Memory for AI agents, in this process or on a server.

memory = remanent.Memory()
memory.add("ana", "I left my spare key with Femke.")
print(memory.recall("ana", "Who has my key?")["context"])
"""

from ._errors import (
    AlreadyExistsError,
    ConditionFailedError,
    ForbiddenError,
    InvalidInputError,
    ModelError,
    NotFoundError,
    RemanentError,
    StoreError,
    UnauthorizedError,
    UnavailableError,
    WorkerError,
)
from ._memory import AsyncMemory, Memory
from ._native import __version__
from ._watcher import AsyncWatcher, Watcher

__all__ = [
    "AlreadyExistsError",
    "AsyncMemory",
    "AsyncWatcher",
    "ConditionFailedError",
    "ForbiddenError",
    "InvalidInputError",
    "Memory",
    "ModelError",
    "NotFoundError",
    "RemanentError",
    "StoreError",
    "UnauthorizedError",
    "UnavailableError",
    "Watcher",
    "WorkerError",
    "__version__",
]
