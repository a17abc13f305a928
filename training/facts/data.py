"""Loads the training data, and varies it as people's typing does."""

import json
import random
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from adapter import WORD

from .corpus import (
    UNLABELLED,
    Conversation,
    Fact,
    History,
    Message,
    Pair,
    Span,
    read_chats,
    read_clauses,
    read_pairs,
)

FOLDER = Path(__file__).parent
BENCHMARKS = FOLDER.parents[1] / "benchmarks" / "facts"
# One in so many histories, and earlier facts, is kept out of training to measure it.
VALIDATION_SHARE = 12

Item = TypeVar("Item")


@dataclass
class Word:
    text: str
    span: Span


def is_for_validation(text: str) -> bool:
    return zlib.crc32(text.encode()) % VALIDATION_SHARE == 0


def read_all(folder: str, read: Callable[[Path, list[str]], list[Item]]) -> list[Item]:
    errors: list[str] = []
    found = [it for path in sorted(FOLDER.glob(f"{folder}/*.txt")) for it in read(path, errors)]
    if errors:
        raise ValueError("\n".join(errors))
    return found


def histories() -> list[History]:
    return [history for history in read_all("chats", read_chats) if history]


def conversations(for_validation: bool) -> list[Conversation]:
    chosen = (it for it in histories() if is_for_validation(it[0][0].text) == for_validation)
    return [conversation for history in chosen for conversation in history]


def lone_clauses(for_validation: bool) -> list[Message]:
    found = read_all("clauses", read_clauses)
    return [clause for clause in found if is_for_validation(clause.text) == for_validation]


def pairs(for_validation: bool) -> list[Pair]:
    found = [*read_all("pairs", read_pairs), *benchmark_pairs()]
    return [pair for pair in found if is_for_validation(pair[1].text) == for_validation]


def benchmark_cases() -> Iterator[tuple[str, list[str]]]:
    """The English pairs of messages that are not held out."""
    for path in sorted(BENCHMARKS.glob("*.jsonl")):
        for case in map(json.loads, path.read_text().splitlines()):
            if not any("\u3400" <= c <= "\u9fff" for c in "".join(case["messages"])):
                yield case["expect"], case["messages"]


def benchmark_pairs() -> Iterator[Pair]:
    for expect, messages in benchmark_cases():
        if expect != "none" and not any("?" in text for text in messages):
            earlier, later = map(whole_fact, messages)
            yield expect.replace("replaces", "change"), earlier, later


def benchmark_messages() -> Iterator[Message]:
    """Messages that are known to be chatter, or one clause that is a fact."""
    lasting = (BENCHMARKS / "lasting.txt").read_text().splitlines()
    for expect, messages in benchmark_cases():
        if expect == "none":
            yield from (Message("U", text) for text in messages)
        else:
            lasting += messages[: 1 if expect == "both" else 2]
    for text in sorted(set(lasting)):
        if text.isascii() and not any(mark in text[:-1] for mark in [*",.?!:;", " and "]):
            yield whole_fact(text)
    for name in ("passing.txt", "terse.txt"):
        lines = (BENCHMARKS / name).read_text().splitlines()
        yield from (Message("U", text) for text in lines if text.isascii())


def whole_fact(text: str) -> Message:
    span = (0, len(text.rstrip(".!?")))
    return Message("U", text, facts=[Fact(span, UNLABELLED, "lasting", [], [], None)])


def words(text: str) -> list[Word]:
    return [Word(match[0], match.span()) for match in WORD.finditer(text)]


def clauses(text: str) -> Iterator[Span]:
    for match in re.finditer(r"\w.*?(?=[.!?](?:\s|$)|, | but | so |$)", text, re.MULTILINE):
        yield match.span()


def varied(text: str, chance: random.Random) -> list[Word]:
    """The words, at times without apostrophes or punctuation, or with a letter missed."""
    found, roll = words(text), chance.random()
    if roll < 0.2:
        for word in found:
            word.text = word.text.replace("'", "").replace("’", "")
    if roll < 0.08:
        found = [word for word in found if word.text not in ",."] or found
    elif roll > 0.85 and len(found) > 1 and found[-1].text in ".!":
        found.pop()
    elif roll > 0.8 and found and found[-1].text.isalnum():
        found.append(Word(".", (len(text), len(text) + 1)))
    for word in found:
        if len(word.text) > 3 and chance.random() < 0.01:
            at = chance.randrange(1, len(word.text))
            word.text = word.text[:at] + word.text[at + 1 :]
    return found
