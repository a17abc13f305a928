"""mem0 and MemPalace in this process, on all-MiniLM-L6-v2, with no LLM and no telemetry."""

import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from served import Record
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = "onnx/model.onnx config.json special_tokens_map.json tokenizer_config.json tokenizer.json"


def give_a_home(home: Path) -> Path:
    """Keeps both out of the real home folder, and puts the model where Chroma looks for it."""
    folder = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    folder.mkdir(parents=True)
    for name in [*FILES.split(), "vocab.txt"]:
        shutil.copy(hf_hub_download(MODEL, name), folder)
    os.environ.pop("XDG_CONFIG_HOME", None)
    os.environ.update(HOME=str(home), MEM0_TELEMETRY="False", ANONYMIZED_TELEMETRY="False")
    return folder


def spoken(message: Record) -> str:
    """Neither searches a speaker's name unless it is in the text."""
    return f"{message['name']}: {message['text']}" if "name" in message else str(message["text"])


class Embedder:
    """For mem0, which has none for an ONNX file. It does not pad, which is the quickest way."""

    def __init__(self, model: Path) -> None:
        self.session = onnxruntime.InferenceSession(model / "model.onnx")
        self.tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)

    def embed(self, text: str, memory_action: str | None = None) -> Any:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()


class Mem0:
    name = "mem0"

    def __init__(self, folder: Path, model: Path) -> None:
        from mem0 import Memory

        # It insists on making clients for both, and calls neither.
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": 384, "on_disk": True}
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
                "llm": unused,
                "embedder": unused,
            }
        )
        self.memory.embedding_model = Embedder(model)
        self.ids: dict[str, str] = {}

    def take_in(self, user: str, messages: list[Record]) -> None:
        turns = [{"role": "user", "content": spoken(message)} for message in messages]
        added = self.memory.add(turns, user_id=user, infer=False)["results"]
        self.ids |= {own["id"]: given["id"] for own, given in zip(added, messages, strict=True)}

    def recall(self, question: Record) -> list[str]:
        only = {"user_id": question["user"]}
        found = self.memory.search(question["question"], top_k=10, filters=only)
        return [self.ids[hit["id"]] for hit in found["results"]]


class MemPalace:
    name = "MemPalace"

    def __init__(self, folder: Path) -> None:
        from mempalace.palace import get_collection
        from mempalace.searcher import search_memories

        self.path, self.search = str(folder / "palace"), search_memories
        self.drawers = get_collection(self.path)
        self.ids: list[str] = []

    def take_in(self, user: str, messages: list[Record]) -> None:
        """Straight into its collection, a drawer for each message, which is the quickest way."""
        for start in range(0, len(messages), 500):
            batch = messages[start : start + 500]
            numbers = [str(len(self.ids) + place) for place in range(len(batch))]
            self.ids += [message["id"] for message in batch]
            self.drawers.upsert(
                ids=numbers,
                documents=[spoken(message) for message in batch],
                metadatas=[{"wing": user, "room": "chat", "source_file": it} for it in numbers],
            )

    def recall(self, question: Record) -> list[str]:
        found = self.search(question["question"], self.path, wing=question["user"], n_results=10)
        return [self.ids[int(hit["drawer_id"])] for hit in found["results"]]
