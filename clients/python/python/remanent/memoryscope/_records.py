"""MemoryScope's records, as dataclasses."""

import dataclasses
import enum
import json
import time
import uuid
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any


class _Text(str, enum.Enum):
    pass


class ActionStatusEnum(_Text):
    NEW = "new"
    MODIFIED = "modified"
    CONTENT_MODIFIED = "content_modified"
    NONE = "none"
    DELETE = "delete"


class LanguageEnum(_Text):
    CN = "cn"
    EN = "en"


class MemoryTypeEnum(_Text):
    CONVERSATION = "conversation"
    OBSERVATION = "observation"
    INSIGHT = "insight"
    OBS_CUSTOMIZED = "obs_customized"


class MessageRoleEnum(_Text):
    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"


class ModelEnum(_Text):
    GENERATION_MODEL = "generation_model"
    EMBEDDING_MODEL = "embedding_model"
    RANK_MODEL = "rank_model"


class StoreStatusEnum(_Text):
    VALID = "valid"
    EXPIRED = "expired"


def _now() -> int:
    return int(time.time())


@dataclass
class _Record:
    def model_dump(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def model_dump_json(self, indent: int | None = None) -> str:
        return json.dumps(self.model_dump(), ensure_ascii=False, indent=indent, default=str)


@dataclass(kw_only=True)
class Message(_Record):
    """A chat message. `role_name` is the speaker."""

    role: str
    content: str
    role_name: str = ""
    time_created: int = field(default_factory=_now)
    memorized: bool = False
    meta_data: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.role = self.role.value if isinstance(self.role, enum.Enum) else self.role
        # The conversation and id, if the message is stored.
        self._source: dict[str, str] | None = None
        self._made = time.time()


@dataclass(kw_only=True)
class MemoryNode(_Record):
    """A fact or an insight about `target_name`, as a worker sees it."""

    memory_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    user_name: str = ""
    target_name: str = ""
    meta_data: dict[str, Any] = field(default_factory=dict)
    content: str = ""
    key: str = ""
    key_vector: list[float] = field(default_factory=list)
    value: str = ""
    score_recall: float = 0
    score_rank: float = 0
    score_rerank: float = 0
    memory_type: str = ""
    action_status: str = "none"
    store_status: str = "valid"
    vector: list[float] = field(default_factory=list)
    timestamp: int = field(default_factory=_now)
    dt: str = ""
    obs_reflected: int = 0
    obs_updated: int = 0

    def __post_init__(self) -> None:
        self.dt = time.strftime("%Y%m%d", time.localtime(self.timestamp))

    @property
    def node_keys(self) -> list[str]:
        return [each.name for each in dataclasses.fields(self)]

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key, None)


@dataclass(kw_only=True)
class ModelResponse(_Record):
    """A model's output. In a stream, `delta` is the latest chunk and `message` the text so far."""

    message: Message | None = None
    delta: str = ""
    embedding_results: list[list[float]] | list[float] = field(default_factory=list)
    rank_scores: dict[int, float] = field(default_factory=dict)
    m_type: ModelEnum = ModelEnum.GENERATION_MODEL
    status: bool = True
    details: str = ""
    raw: Any = ""
    meta_data: dict[str, Any] = field(default_factory=dict)


ModelResponseGen = Generator[ModelResponse, None, None]
