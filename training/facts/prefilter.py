"""Fits the prefilter, which crates/remanent-facts/src/english/reader/prefilter.rs runs.

It is a logistic regression on hashed words and pairs of words. It tells which sentences the reader
need not see, because they neither state a fact nor bear on whose words a message has.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from . import data
from .corpus import Message

BUCKETS = 1 << 16
PENALTY = 1.5
# A weight is stored as a whole number of these.
STEP = 1 / 32
# The share of the sentences with a fact that may be lost, in histories that were kept out.
LOSS = 0.022


def fnv(text: str) -> int:
    value = 0x811C9DC5
    for byte in text.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return value


def features(sentence: str) -> list[int]:
    words = ["^", *(re.sub("['’]", "", it.text.lower()) for it in data.words(sentence)), "$"]
    grams = [*words, *(f"{first} {second}" for first, second in pairwise(words))]
    return sorted({fnv(gram) % BUCKETS for gram in grams})


def sentences(message: Message) -> Iterator[tuple[str, bool, bool]]:
    """Each sentence, whether it has a fact, and whether the reader needs it."""
    for match in re.finditer(r"\S.*?(?:[.!?]+(?=\s|$)|$)", message.text, re.MULTILINE):
        start, end = match.span()
        has_fact = any(it.span[0] < end and start < it.span[1] for it in message.facts)
        # Nothing is lost whether someone else's words are read or not, but what frames them counts.
        if not any(span[0] < end and start < span[1] for _, span in message.voices):
            yield match[0], has_fact, has_fact or bool(message.voices or message.play)


def scores(weights: Tensor, rows: list[list[int]]) -> Tensor:
    starts = torch.tensor([0, *accumulate(map(len, rows[:-1]))])
    buckets = torch.tensor([bucket for row in rows for bucket in row])
    return functional.embedding_bag(buckets, weights[:, None], starts, mode="sum")[:, 0]


def train(path: Path) -> None:
    def examples(for_validation: bool) -> list[tuple[str, bool, bool]]:
        turns = [turn for chat in data.conversations(for_validation) for turn in chat]
        turns += [] if for_validation else data.benchmark_messages()
        return [it for turn in turns if turn.speaker != "A" for it in sentences(turn)]

    training, kept_out = examples(False), examples(True)
    rows = [features(text) for text, _, _ in training]
    truth = torch.tensor([float(is_needed) for _, _, is_needed in training])
    weights = torch.zeros(BUCKETS, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        found = scores(weights, rows)
        value = functional.binary_cross_entropy_with_logits(found, truth, reduction="sum")
        value = value + PENALTY * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    fitted = weights.detach()
    found = scores(fitted, [features(text) for text, _, _ in kept_out])
    threshold = found[torch.tensor([has_fact for _, has_fact, _ in kept_out])].quantile(LOSS)
    print(f"prefilter: passes {(found > threshold).float().mean():.1%} of sentences")
    # Every sentence has these two, so they can hold the bias, and a positive sum passes.
    for edge in "^$":
        fitted[fnv(edge) % BUCKETS] -= threshold / 2
    path.write_bytes((fitted / STEP).round().clamp(-127, 127).to(torch.int8).numpy().tobytes())
