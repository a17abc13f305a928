"""Parses labelled files in the format of LABELS.md. As a command, it checks them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TOPICS = [
    "identity",
    "home",
    "work",
    "education",
    "people",
    "pets",
    "health",
    "food",
    "interests",
    "preferences",
    "possessions",
    "plans",
    "events",
]
KINDS = ["lasting", "event", "past", "plan", "temp"]
FLAGS = ["change", "rule", "safe", "forget"]
SLOTS = [
    "name",
    "age",
    "birthday",
    "origin",
    "language",
    "home",
    "employer",
    "job",
    "school",
    "subject",
    "status",
    "partner",
    "diet",
    "allergy",
    "condition",
    "medicine",
    "car",
    "pet",
]
VOICES = ["own", "other", "fiction"]
RELATIONS = ["both", "same", "change"]
# The topic of a fact that has no labels.
UNLABELLED = ""

MARK = re.compile(r"\[\[([a-z ]+)(?:([+^])([^|\]]+))?\|(.+?)\]\](?!\])", re.DOTALL)
VALUE = re.compile(r"\{([a-z]+):([^{}]+)\}")
LINE = re.compile(r"([UAPQ])(?:\((play|end)\))?: ?(.*)")

Span = tuple[int, int]


@dataclass
class Fact:
    span: Span
    topic: str
    kind: str
    flags: list[str]
    values: list[tuple[str, Span]]
    # "+" or "^", and the words that complete the fact.
    link: tuple[str, str] | None


@dataclass
class Message:
    speaker: str
    text: str = ""
    play: str | None = None
    facts: list[Fact] = field(default_factory=list)
    voices: list[tuple[str, Span]] = field(default_factory=list)

    def wording(self, fact: Fact) -> str:
        words = self.text[fact.span[0] : fact.span[1]]
        if fact.link is None:
            return words
        return fact.link[1] + (" " if fact.link[0] == "+" else ": ") + words


Conversation = list[Message]
History = list[Conversation]
Pair = tuple[str, Message, Message]


def parse_message(speaker: str, marked: str, play: str | None = None) -> Message:
    message, marked, end = Message(speaker, play=play), marked.replace("\\n", "\n"), 0
    for mark in MARK.finditer(marked):
        message.text += marked[end : mark.start()]
        end, start = mark.end(), len(message.text)
        head, *tags = mark[1].split()
        if head in VOICES:
            message.text += mark[4]
            message.voices.append((head, (start, len(message.text))))
            continue
        kinds = [tag for tag in tags if tag in KINDS]
        if head not in [*TOPICS, "fact"] or len(kinds) > 1 or set(tags) - {*KINDS, *FLAGS}:
            raise ValueError(f"bad labels: {mark[1]}")
        values, at = [], 0
        for value in VALUE.finditer(mark[4]):
            if value[1] not in SLOTS:
                raise ValueError(f"no such slot: {value[1]}")
            message.text += mark[4][at : value.start()] + value[2]
            values.append((value[1], (len(message.text) - len(value[2]), len(message.text))))
            at = value.end()
        message.text += mark[4][at:]
        span, flags = (start, len(message.text)), [tag for tag in tags if tag in FLAGS]
        link = (mark[2], mark[3].strip()) if mark[2] else None
        topic = head if head in TOPICS else UNLABELLED
        message.facts.append(Fact(span, topic, [*kinds, "lasting"][0], flags, values, link))
    message.text += marked[end:]
    if re.search(r"\[\[[a-z ]+[|+^]|\{(" + "|".join(SLOTS) + r"):\w", message.text):
        raise ValueError("a label is nested, unclosed or outside a fact")
    return message


def check_links(message: Message, before: Conversation) -> None:
    for fact in message.facts:
        if fact.link:
            earlier = [turn.text for turn in before[-2:] if fact.link[0] == "^"]
            if not any(fact.link[1] in text for text in [message.text[: fact.span[0]], *earlier]):
                raise ValueError(f"not found before the fact: {fact.link[1]}")


def lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.strip():
            yield f"{path}:{number}", line.strip()


def read_chats(path: Path, errors: list[str]) -> list[History]:
    histories: list[History] = []
    for place, line in lines(path):
        try:
            if line.startswith("#"):
                histories.append([[]])
            elif line.startswith("=") and histories:
                histories[-1].append([])
            elif (parts := LINE.fullmatch(line)) and histories:
                conversation = histories[-1][-1]
                conversation.append(parse_message(parts[1], parts[3], parts[2]))
                check_links(conversation[-1], conversation[:-1])
            else:
                raise ValueError("not a message of a history")
        except ValueError as error:
            errors.append(f"{place}: {error}")
    return [[turns for turns in history if turns] for history in histories]


def read_clauses(path: Path, errors: list[str]) -> list[Message]:
    clauses = []
    for place, line in lines(path):
        try:
            clauses.append(parse_message("U", line))
        except ValueError as error:
            errors.append(f"{place}: {error}")
    return clauses


def read_pairs(path: Path, errors: list[str]) -> list[Pair]:
    pairs, earlier = [], None
    for place, line in lines(path):
        relation, _, rest = line.partition(" ")
        try:
            message = parse_message("U", rest if relation in RELATIONS else line)
            if len(message.facts) != 1:
                raise ValueError("a line needs one fact")
            if relation not in RELATIONS:
                earlier = message
            elif earlier:
                pairs.append((relation, earlier, message))
        except ValueError as error:
            errors.append(f"{place}: {error}")
    return pairs


def main() -> None:
    errors: list[str] = []
    counts: Counter[str] = Counter()
    for path in map(Path, sys.argv[1:]):
        if path.parent.name == "pairs":
            counts.update(relation for relation, _, _ in read_pairs(path, errors))
            continue
        if path.parent.name == "clauses":
            counts.update("clear" if it.facts else "unclear" for it in read_clauses(path, errors))
            continue
        for history in read_chats(path, errors):
            said = [turn for turns in history for turn in turns if turn.speaker != "A"]
            counts["labelled messages"] += len(said)
            counts["with a fact"] += sum(bool(turn.facts) for turn in said)
            counts["with another voice"] += sum(bool(turn.voices) for turn in said)
    print(*errors, dict(counts), sep="\n")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
