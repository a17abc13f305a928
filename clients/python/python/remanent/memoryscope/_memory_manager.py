"""The sets of memories that the workers of a run share."""

import copy
from collections.abc import Iterable
from typing import Any

from . import _convert, constants
from ._convert import Call
from ._records import MemoryNode

Nodes = MemoryNode | Iterable[MemoryNode] | None

_RETRIEVED = "retrieved"
_SETS = {
    constants.INSIGHT_NODES: "insights",
    constants.NEW_OBS_NODES: "new_observations",
    constants.NEW_OBS_WITH_TIME_NODES: "new_observations",
    constants.NOT_REFLECTED_NODES: "not_reflected",
    constants.NOT_UPDATED_NODES: "not_updated",
    constants.RANKED_MEMORY_NODES: _RETRIEVED,
    constants.RETRIEVE_MEMORY_NODES: _RETRIEVED,
    constants.TODAY_NODES: "today",
}


class MemoryManager:
    """Gives a worker access to the run's memories. Changes are sent to the engine when it ends."""

    def __init__(self, call: Call, target_name: str, assistant_name: str) -> None:
        self._call = call
        self._target, self._assistant = target_name, assistant_name
        # Each node that was returned, with a copy of the engine's version for detecting changes.
        self._nodes: dict[str, tuple[MemoryNode, MemoryNode]] = {}
        self._found: list[tuple[MemoryNode, float]] | None = None
        self._kept: list[MemoryNode] = []

    def get_memories(self, keys: str | Iterable[str]) -> list[MemoryNode]:
        """Returns the nodes in the named sets, without duplicates. `all` names every set."""
        nodes: list[MemoryNode] = []
        for name in _names(keys):
            nodes += self._retrieved() if name == _RETRIEVED else self._facts(name)
        return list({node.memory_id: node for node in nodes}.values())

    def set_memories(self, key: str, nodes: Nodes, log_repeat: bool = True) -> None:
        """Replaces a set's nodes. A new node becomes a fact, and takes that fact's id."""
        (name,), nodes = _names([key]), _listed(nodes)
        if name == _RETRIEVED:
            found = {node.memory_id for node in self._retrieved(all=True)}
            if any(node.memory_id not in found for node in nodes):
                raise ValueError("only what was retrieved can be ranked")
            self._kept = nodes
            return
        facts = [node for node in nodes if node.memory_type != "conversation"]
        # Two of MemoryScope's sets map to one here, so setting one must not empty the other.
        others = self._facts(name) if key == constants.NEW_OBS_WITH_TIME_NODES else []
        ids = [self._id(node) for node in [*others, *facts]]
        self._call("set_facts", [name, [id for id in ids if id]])

    def add_memories(self, key: str, nodes: Nodes, log_repeat: bool = True) -> None:
        self.set_memories(key, [*self.get_memories([key]), *_listed(nodes)])

    def delete_memories(self, nodes: Nodes, key: str | None = None) -> None:
        """Takes nodes out of one set, or of all the stock ones. They stay stored."""
        ids = {node.memory_id for node in _listed(nodes)}
        for name in _names([key] if key else _SETS):
            self.set_memories(name, [n for n in self.get_memories(name) if n.memory_id not in ids])

    def update_memories(self, keys: str = "", nodes: Nodes = None) -> dict[str, list[MemoryNode]]:
        """Marks all changes so far to be stored when the run ends. Returns the nodes by action."""
        nodes = _listed(nodes)
        for node in nodes:
            self._id(node)
        actions: dict[str, list[MemoryNode]] = {}
        for node in [*self.get_memories(keys), *nodes]:
            if node.action_status != "none":
                actions.setdefault(node.action_status, []).append(node)
        self._flush()
        self._call("store", None)
        return actions

    def _facts(self, name: str) -> list[MemoryNode]:
        return [self._known(_convert.node(it, self._assistant)) for it in self._call("facts", name)]

    def _known(self, node: MemoryNode) -> MemoryNode:
        return self._nodes.setdefault(node.memory_id, (node, copy.deepcopy(node)))[0]

    def _retrieved(self, all: bool = False) -> list[MemoryNode]:
        if self._found is None:
            facts = {node.memory_id: node for node in self._facts(_RETRIEVED)}
            self._found = []
            for found in self._call("retrieved", None):
                node = facts.get(found["fact"]) or MemoryNode(
                    user_name=self._assistant,
                    target_name=self._target,
                    content=found["text"],
                    memory_type="conversation",
                    timestamp=_convert.seconds(found["time"]),
                )
                node.score_recall = node.score_rank = found["score"]
                self._found.append((node, found["score"]))
            self._kept = [node for node, _ in self._found]
        return [node for node, _ in self._found] if all else list(self._kept)

    def _id(self, node: MemoryNode) -> str | None:
        if node.memory_id in self._nodes:
            self._nodes[node.memory_id] = (node, self._nodes[node.memory_id][1])
            return node.memory_id
        metadata = dict(node.meta_data)
        # Keep message text out of a fact's metadata, where it would survive erasure.
        quoted = metadata.pop("conversation", "")
        added = {
            "text": node.content,
            "time": _convert.local(node.timestamp),
            "metadata": metadata,
            "source": self._source(quoted or node.content),
        }
        id: str | None = self._call("add_fact", added)
        if id:
            node.memory_id, node.meta_data = id, metadata
            self._known(node)
        return id

    def _source(self, text: str) -> dict[str, str] | None:
        """Returns the message being consolidated that is most similar to `text`."""

        def similarity(message: dict[str, Any]) -> tuple[bool, int]:
            said = message["text"].lower()
            pairs = {text.lower()[at : at + 2] for at in range(len(text))}
            return message["text"] == text, sum(pair in said for pair in pairs)

        best = max(self._call("messages", None), key=similarity, default=None)
        return best and {"conversation": best["conversation"], "id": best["id"]}

    def _flush(self) -> None:
        for id, (node, before) in list(self._nodes.items()):
            if node.action_status == "delete":
                self._call("forget_fact", id)
                continue
            edit: dict[str, Any] = {}
            if node.content != before.content:
                edit["text"] = node.content
            if node.meta_data != before.meta_data:
                edit["metadata"] = node.meta_data
            if node.store_status == "expired" != before.store_status:
                edit["expires_at"] = _convert.local(_convert.seconds(None))
            if edit:
                self._call("edit_fact", {"id": id, **edit})
                self._nodes[id] = (node, copy.deepcopy(node))
        if self._found is not None:
            kept = {node.memory_id: node for node in self._kept}
            scores = [_score(kept.get(node.memory_id), old) for node, old in self._found]
            if scores != [old for _, old in self._found]:
                self._call("rescore", scores)
            self._found = None


def _score(node: MemoryNode | None, old: float) -> float | None:
    if node is None or node.action_status == "delete":
        return None
    return float(node.score_recall if node.score_rank == old else node.score_rank)


def _names(keys: str | Iterable[str]) -> list[str]:
    keys = keys.split(",") if isinstance(keys, str) else keys
    return list(dict.fromkeys(_SETS.get(key.strip(), key.strip()) for key in keys if key.strip()))


def _listed(nodes: Nodes) -> list[MemoryNode]:
    return [nodes] if isinstance(nodes, MemoryNode) else list(nodes or [])
