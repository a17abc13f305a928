"""Resolves the store and its settings from arguments, then from the environment."""

import os
import re
import time
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import InvalidInputError

Location = str | os.PathLike[str]

_FROM_ENVIRONMENT = ("tenant", "cache", "model", "reranker", "fact_model")
# All other settings belong to the library's `Config`.
STORE_SETTINGS = (
    *_FROM_ENVIRONMENT,
    "threads",
    "index_bytes",
    "limits",
    "background",
    "utc_offset",
)


def locate(store: Location | None) -> str:
    """Returns a URL or an absolute path, so that reopening finds the same store."""
    if store is None:
        store = os.environ.get("REMANENT_STORE") or _native.default_store()
    if store is None:
        raise InvalidInputError("there is no data folder for the store: give a path or a URL")
    text = os.fsdecode(store)
    if not text or is_url(text):
        return text
    # Reject a malformed URL. Used as a file name, it would expose the password.
    if re.search(r"password=|(^|/)(postgres|redis|valkey|http)[\w+]*:", text):
        raise InvalidInputError("a URL must be text, and start like redis:// or http://")
    return os.path.join(os.getcwd(), os.path.expanduser(text))


def is_url(store: str) -> bool:
    return re.match(r"[^/\\]{2,}://", store) is not None


def is_server(store: str) -> bool:
    return store.lower().startswith(("http://", "https://"))


def in_process(store: str, given: Mapping[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {"store": store, "utc_offset": time.localtime().tm_gmtoff // 60 * 60}
    for name in _FROM_ENVIRONMENT:
        settings[name] = os.environ.get(f"REMANENT_{name.upper()}") or None
    settings.update((name, given[name]) for name in STORE_SETTINGS if given.get(name) is not None)
    if settings["cache"] == "none":
        settings["cache"] = None
    return settings


def config(given: Mapping[str, Any]) -> dict[str, Any]:
    settings = {key: given[key] for key in given if key not in STORE_SETTINGS}
    search = settings.pop("search", None) or os.environ.get("REMANENT_SEARCH")
    if search and search != "none":
        settings["search"] = search
    if secrets := settings.pop("secrets", None) or os.environ.get("REMANENT_SECRETS"):
        settings["secrets"] = secrets
    return settings
