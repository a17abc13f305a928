"""MemoryScope's interface, on Remanent's engine. Import from here what you did from its modules.

with MemoryScope(config_path="config.yaml") as scope:
    print(scope.default_memory_service.retrieve_memory(query="Where do I live?"))
"""

from . import constants
from ._arguments import Arguments
from ._chat import ApiMemoryChat
from ._memory_manager import MemoryManager
from ._models import BaseModel
from ._monitor import BaseMonitor
from ._records import (
    ActionStatusEnum,
    LanguageEnum,
    MemoryNode,
    MemoryTypeEnum,
    Message,
    MessageRoleEnum,
    ModelEnum,
    ModelResponse,
    ModelResponseGen,
    StoreStatusEnum,
)
from ._scope import MemoryScope
from ._service import MemoryScopeService
from ._terminal import CliMemoryChat
from ._workers import BaseWorker, MemoryBaseWorker

__all__ = [
    "ActionStatusEnum",
    "ApiMemoryChat",
    "Arguments",
    "BaseModel",
    "BaseMonitor",
    "BaseWorker",
    "CliMemoryChat",
    "LanguageEnum",
    "MemoryBaseWorker",
    "MemoryManager",
    "MemoryNode",
    "MemoryScope",
    "MemoryScopeService",
    "MemoryTypeEnum",
    "Message",
    "MessageRoleEnum",
    "ModelEnum",
    "ModelResponse",
    "ModelResponseGen",
    "StoreStatusEnum",
    "constants",
]
