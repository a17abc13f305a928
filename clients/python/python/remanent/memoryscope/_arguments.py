"""The flat arguments."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass
class Arguments:
    """Settings that override the configuration file. Unset fields override nothing."""

    language: Literal["cn", "en", "zh"] | None = None
    thread_pool_max_workers: int | None = None
    memory_chat_class: str | None = None
    chat_stream: bool | None = None
    human_name: str | None = None
    assistant_name: str | None = None
    consolidate_memory_interval_time: float | None = None
    reflect_and_reconsolidate_interval_time: float | None = None
    worker_params: dict[str, dict[str, Any]] = field(default_factory=dict)
    generation_backend: str | None = None
    generation_model: str | None = None
    # A model's parameters and the URL may hold keys.
    generation_params: dict[str, Any] = field(default_factory=dict, repr=False)
    embedding_backend: str | None = None
    embedding_model: str | None = None
    embedding_params: dict[str, Any] = field(default_factory=dict, repr=False)
    rank_backend: str | None = None
    rank_model: str | None = None
    rank_params: dict[str, Any] = field(default_factory=dict, repr=False)
    es_index_name: str | None = None
    es_url: str | None = field(default=None, repr=False)
    retrieve_mode: str | None = None
    enable_ranker: bool | None = None
    enable_today_contra_repeat: bool | None = None
    enable_long_contra_repeat: bool | None = None
    output_memory_max_count: int | None = None
