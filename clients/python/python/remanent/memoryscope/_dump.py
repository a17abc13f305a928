"""The configuration in use, as a file that can be loaded again."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ._convert import Json
from ._engine import Engine

_SECRETS = ("api_key", "es_api_key", "es_user", "es_password")
# The arguments that are settings of `memory_store`.
_OF_STORE = {"es_index_name": "index_name", "es_url": "es_url", "retrieve_mode": "retrieve_mode"}


def document(engine: Engine, chat: str, service: str, chat_class: str) -> Json:
    """Returns the engine's configuration, with custom classes restored and secrets removed."""
    custom, dumped = engine.loaded.host.custom, _plain(engine.loaded.description["document"])
    chat_section = {"class": f"core.chat.{chat_class}", "memory_service": service}
    dumped["memory_chat"] = {chat: {**chat_section, **dumped["memory_chat"]}}
    dumped["memory_service"] = {service: dumped["memory_service"]}
    for name in custom.workers:
        dumped["worker"][name] = _section(custom.made[f"worker.{name}"])
    labels = {custom.label(name): name for name in custom.models}
    for place, model in dumped["model"].items():
        if name_given := labels.get(model["model_name"]):
            dumped["model"][place] = _section(custom.made[f"model.{name_given}"])
    if custom.monitor:
        dumped["monitor"] = _section(custom.made["monitor"])
    given = {key: engine.arguments[it] for it, key in _OF_STORE.items() if it in engine.arguments}
    if store := {**(engine.config.get("memory_store") or {}), **given}:
        dumped["memory_store"] = _plain({k: v for k, v in store.items() if k != "embedding_model"})
    return dict(dumped)


def _section(made: tuple[Json, Any]) -> Any:
    section, kind = made[0], type(made[1])
    return _plain({**section, "class": f"{kind.__module__}.{kind.__name__}", "user_defined": True})


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items() if key not in _SECRETS}
    # Remove any credentials from a URL.
    return re.sub(r"^(https?://)[^/]*@", r"\1", value) if isinstance(value, str) else value


def as_json(table: Json) -> str:
    return json.dumps(table, ensure_ascii=False, indent=2, default=str) + "\n"


def as_yaml(table: Json) -> str:
    return "".join(_lines(table, ""))


def _lines(table: Json, indent: str) -> Iterator[str]:
    # JSON is valid YAML, so writing values as JSON avoids YAML's quoting rules.
    for key, value in table.items():
        is_plain = key.isidentifier() and (len(key) > 5 or key in ("class", "model"))
        name = key if is_plain else json.dumps(key, ensure_ascii=False)
        if isinstance(value, dict) and value:
            yield f"{indent}{name}:\n"
            yield from _lines(value, indent + "  ")
        else:
            yield f"{indent}{name}: {json.dumps(value, ensure_ascii=False, default=str)}\n"
