"""Trains the reader. Its two heads are decoded in crates/remanent-facts/src/english/reader/.

`spans` reads a message after the turns before it, and finds the facts and whose words they are.
`labels` reads one fact alone, and says what it is about and whether it is clear.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import torch
from adapter import CLS, SEP, Adapter, Head, batches, padded, pieces
from torch import Tensor
from torch.nn import functional

from . import data
from .augment import Augmenter
from .corpus import FLAGS, KINDS, SLOTS, TOPICS, VOICES, Conversation, Fact, Message, Span
from .data import Word

MESSAGE, OWN_TURN, OTHER_TURN, FACT = range(4)
OUTSIDE, FIRST, INSIDE, LAST = range(4)
IGNORED = -100
POINTER = 16
# Each head's outputs, in order. `topic` only helps `spans` to learn.
SPANS = {"tag": 4, "voice": 3, "play": 3, "link": 3, "query": 2 * POINTER, "key": 2 * POINTER}
SPANS |= {"topic": len(TOPICS)}
LABELS = {"clear": 1, "topic": len(TOPICS), "kind": len(KINDS), "flags": len(FLAGS)}
LABELS |= {"slot": 1 + len(SLOTS), "subject": 48}
# A message of more tokens is read without the turns before it.
SHORT_MESSAGE = 28
CONTEXT_TOKENS = 32
WINDOW = 128
PAIRS_PER_BATCH = 32
EPOCHS = 5
PERSONAL = {"i", "im", "i'm", "i've", "my", "we"}
PREPOSITIONS = {"to", "of", "for", "about", "by", "after", "since"}
DANGLING = set(
    [
        "a",
        "an",
        "the",
        "my",
        "to",
        "of",
        "in",
        "at",
        "for",
        "with",
        "and",
        "is",
        "was",
        "that",
        "i",
        "on",
        "from",
        "really",
        "very",
    ]
)


@dataclass
class Example:
    head: str
    ids: list[int] = field(default_factory=lambda: [CLS])
    segments: list[int] = field(default_factory=list)
    # For each output, the class of each token.
    targets: dict[str, dict[int, int]] = field(default_factory=dict)
    # For each fact, its tokens, and the first and last of the words that complete it.
    links: list[tuple[list[int], int, int]] = field(default_factory=list)
    flags: list[float] | None = None
    is_clear: bool = True
    # Its batch alternates earlier facts with later ones on the same subject.
    is_paired: bool = False

    def add(self, words: list[Word], segment: int) -> dict[int, Word]:
        """Appends a text, and returns its words by their first tokens."""
        placed = {}
        for word in words:
            placed[len(self.ids)] = word
            self.ids += pieces(word.text)
        self.ids.append(SEP)
        self.segments += [segment] * (len(self.ids) - len(self.segments))
        return placed

    def mark(self, output: str, tokens: list[int], value: int) -> None:
        self.targets.setdefault(output, {}).update(dict.fromkeys(tokens, value))


def within(placed: dict[int, Word], span: Span) -> list[int]:
    return [at for at, word in placed.items() if span[0] <= word.span[0] < span[1]]


def fitting(words: list[Word], room: int) -> list[Word]:
    sizes = accumulate(len(pieces(word.text)) for word in words)
    return [word for word, size in zip(words, sizes, strict=True) if size <= room]


def size(words: list[Word]) -> int:
    return sum(len(pieces(word.text)) for word in words)


def spans_example(message: Message, before: Conversation, chance: random.Random) -> Example:
    example, words = Example("spans"), fitting(data.varied(message.text, chance), WINDOW)
    room, turns = CONTEXT_TOKENS if size(words) <= SHORT_MESSAGE else 0, []
    for turn in reversed(before[-2:]):
        if end := fitting(data.words(turn.text)[::-1], room)[::-1]:
            turns.append((turn, end))
        room -= size(data.words(turn.text))
    texts = [
        (turn.text, example.add(end, OWN_TURN if turn.speaker == message.speaker else OTHER_TURN))
        for turn, end in reversed(turns)
    ]
    placed = example.add(words, MESSAGE)
    example.segments[0] = MESSAGE
    example.mark("play", [0], [None, "play", "end"].index(message.play))
    example.mark("tag", list(placed), OUTSIDE)
    example.mark("voice", list(placed), 0)
    for voice, span in message.voices:
        example.mark("voice", within(placed, span), VOICES.index(voice))
    for fact in message.facts:
        if tokens := within(placed, fact.span):
            mark_fact(example, fact, tokens, [*texts, (message.text[: fact.span[0]], placed)])
    return example


def mark_fact(
    example: Example, fact: Fact, tokens: list[int], texts: list[tuple[str, dict[int, Word]]]
) -> None:
    if fact.link:
        for text, placed in reversed(texts):
            start = text.rfind(fact.link[1])
            if start >= 0 and (linked := within(placed, (start, start + len(fact.link[1])))):
                example.links.append((tokens, linked[0], linked[-1]))
                break
        else:
            # What would make it clear is out of sight.
            example.mark("tag", tokens, IGNORED)
            return
    example.mark("link", tokens, " +^".index(fact.link[0]) if fact.link else 0)
    example.mark("tag", tokens, INSIDE)
    example.mark("tag", tokens[-1:], LAST)
    example.mark("tag", tokens[:1], FIRST)
    if fact.topic:
        example.mark("topic", tokens, TOPICS.index(fact.topic))


def labels_example(message: Message, fact: Fact, chance: random.Random) -> Example:
    example, wording = Example("labels"), message.wording(fact)
    placed = example.add(fitting(data.varied(wording, chance), WINDOW), FACT)
    if fact.topic:
        example.mark("topic", [0], TOPICS.index(fact.topic))
        example.mark("kind", [0], KINDS.index(fact.kind))
        example.flags = [float(flag in fact.flags) for flag in FLAGS]
        example.mark("slot", list(placed), 0)
        shift = len(wording) - fact.span[1]
        for slot, (start, end) in fact.values:
            example.mark(
                "slot", within(placed, (start + shift, end + shift)), 1 + SLOTS.index(slot)
            )
    return example


def unclear_example(text: str, chance: random.Random) -> Example:
    example = Example("labels", is_clear=False)
    example.add(fitting(data.varied(text, chance), WINDOW), FACT)
    return example


def unclear(message: Message, before: Conversation, chance: random.Random) -> Iterator[str]:
    """Stretches that a careless reader might take for facts."""
    for fact in message.facts:
        words = message.text[fact.span[0] : fact.span[1]].split()
        cuts = [at for at in range(1, len(words)) if words[at - 1].lower() in DANGLING]
        tails = [at for at in range(2, len(words) - 2) if words[at] in PREPOSITIONS]
        tails = [at for at in tails if not PERSONAL & {word.lower() for word in words[at:]}]
        if fact.link and fact.link[0] == "^" and len(words) > 2 and chance.random() < 0.7:
            yield " ".join(words)
        elif cuts and chance.random() < 0.15:
            yield " ".join(words[: chance.choice(cuts)])
        elif tails and chance.random() < 0.15:
            yield " ".join(words[chance.choice(tails) :])
        elif len(words) > 7 and chance.random() < 0.08:
            yield " ".join(words[-chance.randint(1, 3) :])
    marked = [fact.span for fact in message.facts] + [span for _, span in message.voices]
    for start, end in data.clauses(message.text):
        clause = message.text[start:end]
        is_personal = bool(PERSONAL & set(clause.lower().split()))
        is_unmarked = not any(first < end and start < last for first, last in marked)
        if is_unmarked and chance.random() < (0.35 if is_personal else 0.07):
            yield clause
        elif is_unmarked and before and len(clause) < 40 and chance.random() < 0.08:
            # A phrase from the turn before makes no fact of it.
            words = re.findall(r"(?:your |the )?[a-z]{4,}", before[-1].text.lower())
            yield from (f"{word}: {clause}" for word in chance.sample(words, min(1, len(words))))


def chat_examples(
    chats: list[Conversation], augmenter: Augmenter | None, chance: random.Random
) -> Iterator[Example]:
    for turns in chats:
        for at, message in enumerate(turns):
            if message.speaker == "A":
                continue
            yield from (
                unclear_example(text, chance) for text in unclear(message, turns[:at], chance)
            )
            if augmenter and chance.random() < 0.3:
                message = augmenter.revalued(message)
            facts = (fact for fact in message.facts if fact.link or chance.random() < 0.7)
            yield from (labels_example(message, fact, chance) for fact in facts)
            # Another part of the chatter is drawn in the next epoch.
            if message.facts or message.voices or message.play or chance.random() < 0.65:
                yield spans_example(message, turns[:at], chance)
            own = len(message.text) - sum(end - start for _, (start, end) in message.voices)
            is_framed = own > 3 or any(
                it.play or not (it.voices or it.speaker == "A") for it in turns[:at][-2:]
            )
            if augmenter and message.voices and is_framed and chance.random() < 0.7:
                yield spans_example(augmenter.reframed(message), turns[:at], chance)


def examples(for_validation: bool, chance: random.Random) -> Iterator[Example]:
    chats = data.conversations(for_validation)
    paired = {it.text: it for pair in data.pairs(for_validation) for it in pair[1:]}
    augmenter = Augmenter([*paired.values(), *(it for turns in chats for it in turns)], chance)
    yield from chat_examples(chats, None if for_validation else augmenter, chance)
    for clause in data.lone_clauses(for_validation):
        yield from (labels_example(clause, fact, chance) for fact in clause.facts)
        if not clause.facts:
            yield unclear_example(clause.text, chance)
    if for_validation:
        return
    lone = chance.sample(augmenter.facts, 1500)
    lone += [augmenter.revalued(it) for it in chance.sample(augmenter.with_slot, 1000)]
    lone += [message for message in data.benchmark_messages() if chance.random() < 0.4]
    for message in lone:
        yield from (labels_example(message, fact, chance) for fact in message.facts)
    for message in lone + [augmenter.listed() for _ in range(900)]:
        before = augmenter.context(chats, message.speaker) if chance.random() < 0.5 else []
        yield spans_example(message, before, chance)


def split(outputs: Tensor, sizes: dict[str, int]) -> dict[str, Tensor]:
    parts = outputs[..., : sum(sizes.values())].split(list(sizes.values()), -1)
    return dict(zip(sizes, parts, strict=True))


def loss(model: Adapter, batch: list[Example]) -> Tensor:
    head = batch[0].head
    outputs = split(model(batch, head), SPANS if head == "spans" else LABELS)
    total = torch.zeros(())
    weights = {"tag": 3.0, "voice": 1.5, "slot": 3.0, "link": 1.0, "play": 2.0}
    for name in sorted({name for example in batch for name in example.targets}):
        rows = [
            [example.targets.get(name, {}).get(at, IGNORED) for at in range(len(example.ids))]
            for example in batch
        ]
        targets = padded(rows, IGNORED).flatten()
        summed = functional.cross_entropy(outputs[name].flatten(0, 1), targets, reduction="sum")
        count = len(batch) if name in ("play", "kind") else (targets != IGNORED).sum().clamp(min=8)
        total = total + weights.get(name, 0.5) * summed / count
    if head == "labels":
        return total + labels_loss(outputs, batch)
    for row, example in enumerate(batch):
        for tokens, *ends in example.links:
            query = outputs["query"][row, tokens].mean(0).view(2, POINTER)
            keys = outputs["key"][row, : tokens[0]].view(-1, 2, POINTER)
            scores = torch.einsum("ep,tep->et", query, keys)
            total = total + functional.cross_entropy(scores, torch.tensor(ends)) * 2 / len(batch)
    return total


def labels_loss(outputs: dict[str, Tensor], batch: list[Example]) -> Tensor:
    binary = functional.binary_cross_entropy_with_logits
    total = binary(outputs["clear"][:, 0, 0], torch.tensor([float(it.is_clear) for it in batch]))
    if rows := [row for row, example in enumerate(batch) if example.flags]:
        flags = torch.tensor([batch[row].flags for row in rows])
        total = total + binary(outputs["flags"][rows, 0], flags, reduction="sum") / len(batch)
    if batch[0].is_paired:
        scores = subject_scores(outputs, batch)
        own = torch.arange(len(scores))
        total = total + sum(functional.cross_entropy(it, own) for it in (scores, scores.T)) / 2
    return total


def subject_scores(outputs: dict[str, Tensor], batch: list[Example]) -> Tensor:
    """How alike each earlier fact is to each later one, by the mean of their tokens."""
    is_token = padded([example.ids for example in batch], 0) != 0
    subjects = functional.normalize((outputs["subject"] * is_token[..., None]).sum(1))
    return 12 * subjects[::2] @ subjects[1::2].T


def paired_batches(for_validation: bool, chance: random.Random) -> Iterator[list[Example]]:
    """For each earlier fact, one that changes or repeats it."""
    pairs = [pair for pair in data.pairs(for_validation) if pair[0] != "both"]
    chance.shuffle(pairs)
    pairs = list({pair[1].text: pair for pair in pairs}.values())
    pairs.sort(key=lambda pair: max(len(it.text) for it in pair[1:]) + 20 * chance.random())
    for start in range(0, len(pairs), PAIRS_PER_BATCH):
        messages = (it for pair in pairs[start : start + PAIRS_PER_BATCH] for it in pair[1:])
        batch = [labels_example(message, message.facts[0], chance) for message in messages]
        batch[0].is_paired = True
        yield batch


def epoch(for_validation: bool, chance: random.Random) -> list[list[Example]]:
    drawn = list(examples(for_validation, chance))
    by_head = ([it for it in drawn if it.head == head] for head in ("spans", "labels"))
    grouped = [batch for own in by_head for batch in batches(own, chance)]
    grouped += paired_batches(for_validation, chance)
    chance.shuffle(grouped)
    return grouped


def validate(model: Adapter) -> None:
    """Prints precision and recall on the histories that were kept out."""
    counts: dict[str, Tensor] = {}

    def count(name: str, found: Tensor, truth: Tensor) -> None:
        tally = torch.stack([(found & truth).sum(), found.sum(), truth.sum()])
        counts[name] = counts.get(name, 0) + tally

    for batch in epoch(True, random.Random(0)):
        head = batch[0].head
        outputs = split(model(batch, head), SPANS if head == "spans" else LABELS)
        if batch[0].is_paired:
            scores = subject_scores(outputs, batch)
            count("subject", scores == scores.max(0).values, torch.eye(len(scores)) > 0)
        for row, example in enumerate(batch):
            for name in {"tag", "voice", "play", "slot"} & set(example.targets):
                known = {at: it for at, it in example.targets[name].items() if it != IGNORED}
                found = outputs[name][row, list(known)].softmax(-1)[:, 0] < 0.5
                count(name, found, torch.tensor(list(known.values())) > 0)
            if head == "labels":
                count("unclear", outputs["clear"][row, 0] < 0, torch.tensor([not example.is_clear]))
            for at, flag in enumerate(example.flags or []):
                count(FLAGS[at], outputs["flags"][row, 0, at] > 0, torch.tensor(flag > 0))
    for name, (right, found, true) in sorted(counts.items()):
        print(f"{name}: precision {right / found:.1%}, recall {right / true:.1%} of {true}")


def train(chance: random.Random, start: Path | None) -> Adapter:
    model = Adapter({"spans": Head(4, 96), "labels": Head(6, 96)}, [0, 1, 1, 0])
    model.fit(lambda: epoch(False, chance), lambda batch: loss(model, batch), EPOCHS, start)
    with torch.no_grad():
        validate(model)
    return model
