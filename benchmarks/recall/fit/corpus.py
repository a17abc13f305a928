"""Evaluation folders, and reshaped copies that stand for other kinds of memory."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PIECE_MARK = "#"


@dataclass(frozen=True)
class Corpus:
    name: str
    messages: list[Json]
    questions: list[Json]

    def users(self) -> list[str]:
        return sorted({message["user"] for message in self.messages})


def read_lines(path: Path) -> list[Json]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_lines(path: Path, records: list[Json]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def load(folder: Path) -> Corpus:
    messages = read_lines(folder / "messages.jsonl")
    return Corpus(folder.name, messages, read_lines(folder / "questions.jsonl"))


def has_assistant(corpus: Corpus) -> bool:
    return any(message.get("role") == "assistant" for message in corpus.messages)


def has_speakers(corpus: Corpus) -> bool:
    return any("name" in message for message in corpus.messages)


def without_assistant(corpus: Corpus) -> Corpus:
    """Only the user's side, as an app that stores no replies would have it."""
    messages = [message for message in corpus.messages if message.get("role") != "assistant"]
    kept = {(message["user"], message["id"]) for message in messages}
    questions = [
        {**question, "messages": evidence}
        for question in corpus.questions
        if (evidence := [id_ for id_ in question["messages"] if (question["user"], id_) in kept])
    ]
    return Corpus(f"{corpus.name}-user-only", messages, questions)


def in_bursts(corpus: Corpus) -> Corpus:
    """Each sentence as a message of its own, as people type on their phones.

    Finding any piece of a message counts as finding it.
    """
    messages = [
        {**message, "id": f"{message['id']}{PIECE_MARK}{number}", "text": sentence.rstrip(".")}
        for message in corpus.messages
        for number, sentence in enumerate(re.split(r"(?<=[.!?])\s+", message["text"]))
        if sentence.strip(". \n")
    ]
    return Corpus(f"{corpus.name}-bursts", messages, corpus.questions)


def as_companion(corpus: Corpus) -> Corpus:
    """Each user's first speaker as the user, and the other as a chatty assistant."""
    owners: dict[str, str] = {}
    messages = []
    for message in corpus.messages:
        is_owner = owners.setdefault(message["user"], message["name"]) == message["name"]
        messages.append({**message, "name": None, "role": "user" if is_owner else "assistant"})
    roles = {(message["user"], message["id"]): message["role"] for message in messages}
    questions = []
    for question in corpus.questions:
        owner, text = re.escape(owners[question["user"]]), question["question"]
        is_own = all(roles.get((question["user"], id_)) == "user" for id_ in question["messages"])
        if is_own and re.search(rf"\b{owner}\b", text):
            text = re.sub(rf"\b{owner}\b", "I", re.sub(rf"\b{owner}'s", "my", text))
            questions.append({**question, "question": text})
    return Corpus(f"{corpus.name}-companion", messages, questions)


def with_questions(corpus: Corpus, texts: list[str], most_users: int) -> Corpus:
    """The same messages, asked questions that none of them answers."""
    users = corpus.users()[:most_users]
    questions = [
        {"user": user, "question": text, "messages": []} for user in users for text in texts
    ]
    return replace(corpus, questions=questions)
