"""Trains the pair classifier, which crates/remanent-facts/src/english/pair_classifier.rs runs."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
from adapter import CLS, SEP, Adapter, Head, batches, pieces
from torch import Tensor
from torch.nn import functional

from . import data
from .augment import Augmenter
from .corpus import RELATIONS, Pair

MOST_TOKENS = 64
EPOCHS = 6


@dataclass
class Example:
    ids: list[int]
    segments: list[int]
    relation: int


def example(pair: Pair, chance: random.Random) -> Example:
    """A token's segment says which fact it is in, and whether the other has it too."""
    texts = (data.varied(it.wording(it.facts[0]).rstrip(".!"), chance) for it in pair[1:])
    earlier, later = ([id for word in it for id in pieces(word.text)][:MOST_TOKENS] for it in texts)
    segments = [0, *(2 * (id in later) for id in earlier), 0]
    segments += [*(1 + 2 * (id in earlier) for id in later), 1]
    return Example([CLS, *earlier, SEP, *later, SEP], segments, RELATIONS.index(pair[0]))


def epoch(pairs: list[Pair], chance: random.Random) -> list[list[Example]]:
    # Otherwise a word of change in the later fact would be taken for a change to any fact.
    changes = [later for relation, _, later in pairs if relation == "change"]
    made: list[Pair] = [
        ("both", chance.choice(pairs)[1], it) for it in changes if chance.random() < 0.25
    ]
    made += Augmenter((it for pair in pairs for it in pair[1:]), chance).pairs(len(pairs) // 10)
    grouped = list(batches([example(pair, chance) for pair in pairs + made], chance))
    chance.shuffle(grouped)
    return grouped


def logits(model: Adapter, batch: list[Example]) -> Tensor:
    return model(batch, "relation")[:, 0, : len(RELATIONS)]


def truth(batch: list[Example]) -> Tensor:
    return torch.tensor([example.relation for example in batch])


def validate(model: Adapter) -> None:
    chance = random.Random(0)
    grouped = list(batches([example(pair, chance) for pair in data.pairs(True)], chance))
    found = torch.cat([logits(model, batch).softmax(-1) for batch in grouped])
    true = torch.cat([truth(batch) for batch in grouped])
    print(f"pairs: {(found.argmax(1) == true).float().mean():.1%} of {len(true)} right")
    for number, name in list(enumerate(RELATIONS))[1:]:
        for threshold in (0.5, 0.8, 0.95):
            is_found, is_true = found[:, number] > threshold, true == number
            right = (is_found & is_true).sum()
            precision, recall = right / is_found.sum(), right / is_true.sum()
            print(f"{name} over {threshold}: precision {precision:.1%}, recall {recall:.1%}")


def train(chance: random.Random, start: Path | None) -> Adapter:
    model, pairs = Adapter({"relation": Head(6, 16)}, [0, 1, 0, 1]), data.pairs(False)
    model.fit(
        lambda: epoch(pairs, chance),
        lambda batch: functional.cross_entropy(logits(model, batch), truth(batch)),
        EPOCHS,
        start,
    )
    with torch.no_grad():
        validate(model)
    return model
