"""Converts between Remanent's records and MemoryScope's."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from ._records import MemoryNode, Message

# A function that calls the engine with a method name and its input.
Call = Callable[[str, Any], Any]
Json = dict[str, Any]

# The conversation in which the engine's chat stores its turns.
CONVERSATION = "chat"
_MESSAGE_FIELDS = {"user", "conversation", "id", "role", "time", "text"}


def seconds(moment: str | float | None) -> int:
    if moment is None:
        return int(time.time())
    if not isinstance(moment, str):
        return int(moment)
    whole = re.sub(r"\.\d+", "", moment).replace("Z", "+00:00")
    return int(datetime.fromisoformat(whole).timestamp())


def local(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()


def is_messages(result: object) -> bool:
    return isinstance(result, list) and all(
        isinstance(item, dict) and item.keys() >= _MESSAGE_FIELDS for item in result
    )


def unrounded(call: Call, user: str, stored: list[Json]) -> list[Json]:
    """Reads again the messages in whose metadata an operation may have rounded a long integer."""
    rounded = [each for each in stored if re.search(r"\de\+", json.dumps(each.get("metadata")))]
    exact = {
        (conversation, each["id"]): each
        for conversation in {each["conversation"] for each in rounded}
        for each in call("history", [user, conversation, sys.maxsize])
    }
    return [exact.get((each["conversation"], each["id"]), each) for each in stored]


def messages(call: Call, user: str, stored: list[Json]) -> list[Message]:
    sources = [{"conversation": each["conversation"], "id": each["id"]} for each in stored]
    outcomes = call("outcomes", {"user": user, "messages": sources}) if sources else []
    done = {(each["conversation"], each["id"]) for each in outcomes if not each["pending"]}
    made = []
    for each, source in zip(stored, sources, strict=True):
        message = Message(
            role=each["role"],
            content=each["text"],
            role_name=each.get("name") or (user if each["role"] == "user" else ""),
            time_created=seconds(each["time"]),
            memorized=(each["conversation"], each["id"]) in done,
            meta_data=each.get("metadata", {}),
        )
        message._source = source
        made.append(message)
    return made


def stored(user: str, message: Message) -> Json:
    return {
        "user": user,
        "conversation": CONVERSATION,
        "role": message.role,
        "name": message.role_name or None,
        "time": local(message.time_created),
        "text": message.content,
        "metadata": message.meta_data,
    }


def groups(said: Iterable[Message]) -> list[list[Message]]:
    """Splits messages into exchanges, each starting with a user message."""
    found: list[list[Message]] = []
    for message in said:
        if message.role == "user" or not found:
            found.append([])
        found[-1].append(message)
    return found


def last_groups(call: Call, user: str, count: int) -> list[list[Message]]:
    if count <= 0:
        return []
    # Enough for exchanges of several messages each.
    history = call("history", [user, CONVERSATION, 8 * count])
    return groups(messages(call, user, history))[-count:]


def node(fact: Json, assistant: str) -> MemoryNode:
    key = fact.get("attribute") or ""
    return MemoryNode(
        memory_id=fact["id"],
        user_name=assistant,
        target_name=fact["user"],
        content=fact["text"],
        key=key,
        value=fact["text"].removeprefix(key).lstrip(":： ") if key else "",
        meta_data=fact["metadata"],
        memory_type="obs_customized" if fact["kind"] == "manual" else fact["kind"],
        store_status="valid" if fact["status"] == "current" else "expired",
        timestamp=seconds(fact["valid_from"]),
    )
