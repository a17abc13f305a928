"""A low-rank adapter (LoRA) over the stock encoder, its training loop, and its file."""

import json
import random
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEADS, RANK = 384, 12, 32
CLS, SEP, MASK = 101, 102, 103
SEGMENTS = "embeddings.token_type_embeddings.weight"
DENSE = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# As `words` in crates/remanent-facts/src/english/words.rs.
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|\n\s*|\S")
BATCH_TOKENS = 1024
RATE = 1.5e-3
# Matrix products take half the time in 16 bits where the CPU has them, and far longer elsewhere.
PRODUCTS = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


@cache
def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


@cache
def pieces(word: str) -> list[int]:
    """A word's token ids. The stock tokenizer would drop a line break."""
    word = "¶" if word.startswith("\n") else word.replace("’", "'")
    return list(tokenizer().encode(word, add_special_tokens=False).ids[:8]) or [100]


class Input(Protocol):
    ids: list[int]
    segments: list[int]


Example = TypeVar("Example", bound=Input)


@dataclass
class Head:
    """A linear map of each token's vector after some of the layers."""

    layers: int
    outputs: int


class Adapter:
    def __init__(self, heads: dict[str, Head], segments: list[int]) -> None:
        """`segments` gives the stock segment that each of the adapter's starts from."""
        self.base: dict[str, Tensor] = load_file(hf_hub_download(BASE, "model.safetensors"))
        self.heads, self.is_training = heads, False
        own = {SEGMENTS: self.base[SEGMENTS][segments]}
        for layer in range(max(head.layers for head in heads.values())):
            prefix = f"encoder.layer.{layer}."
            small = (name for name in self.base if self.base[name].dim() == 1)
            own |= {name: self.base[name] for name in small if name.startswith(prefix)}
            for name in DENSE:
                outputs, inputs = self.base[f"{prefix}{name}.weight"].shape
                own[f"{prefix}{name}.down"] = torch.randn(RANK, inputs) / inputs**0.5
                own[f"{prefix}{name}.up"] = torch.zeros(outputs, RANK)
        for name, head in heads.items():
            own[f"{name}.weight"] = torch.randn(head.outputs, WIDTH) * 0.02
            own[f"{name}.bias"] = torch.zeros(head.outputs)
        self.own = {name: tensor.clone().requires_grad_() for name, tensor in own.items()}
        self.stock = {name: tensor.to(PRODUCTS) for name, tensor in self.base.items()}

    def __call__(self, batch: Sequence[Input], head: str) -> Tensor:
        ids = padded([example.ids for example in batch], 0)
        is_token = (ids != 0)[:, None, None, :]
        if self.is_training:
            # Hiding some words makes the model read the sentence, and not only its nouns.
            ids = ids.masked_fill((torch.rand(ids.shape) < 0.04) & (ids > MASK), MASK)
        hidden = (
            self.base["embeddings.word_embeddings.weight"][ids]
            + self.base["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self.own[SEGMENTS][padded([example.segments for example in batch], 0)]
        )
        hidden = self.dropout(self.norm(hidden, "embeddings"))
        for layer in range(self.heads[head].layers):
            hidden = self.layer(hidden, is_token, f"encoder.layer.{layer}.")
        weight, bias = self.own[f"{head}.weight"], self.own[f"{head}.bias"]
        return functional.linear(self.dropout(hidden), weight, bias)

    def layer(self, hidden: Tensor, is_token: Tensor, prefix: str) -> Tensor:
        split = [
            self.dense(hidden, prefix + name).float().unflatten(2, (HEADS, -1)).transpose(1, 2)
            for name in DENSE[:3]
        ]
        attended = functional.scaled_dot_product_attention(*split, attn_mask=is_token)
        attended = self.dense(attended.transpose(1, 2).flatten(2), prefix + DENSE[3])
        hidden = self.norm(hidden + attended, prefix + "attention.output")
        inner = functional.gelu(self.dense(hidden, prefix + DENSE[4]))
        return self.norm(hidden + self.dense(inner, prefix + DENSE[5]), prefix + "output")

    def dense(self, hidden: Tensor, name: str) -> Tensor:
        rows = hidden.flatten(0, 1).to(PRODUCTS)
        bias, down, up = (self.own[f"{name}.{it}"].to(PRODUCTS) for it in ("bias", "down", "up"))
        stock = functional.linear(rows, self.stock[f"{name}.weight"], bias)
        return stock.addmm_(functional.linear(rows, down), up.T).unflatten(0, hidden.shape[:2])

    def norm(self, hidden: Tensor, owner: str) -> Tensor:
        names = (f"{owner}.LayerNorm.{part}" for part in ("weight", "bias"))
        weight, bias = (self.own.get(name, self.base[name]) for name in names)
        return functional.layer_norm(hidden, [WIDTH], weight, bias, 1e-12)

    def dropout(self, hidden: Tensor) -> Tensor:
        return functional.dropout(hidden, 0.1, self.is_training)

    def fit(
        self,
        draw: Callable[[], Sequence[list[Example]]],
        loss: Callable[[list[Example]], Tensor],
        count: int,
        start: Path | None,
    ) -> None:
        """`draw` gives one epoch's batches. From the weights in `start`, there is one gentle epoch.

        The rate rises briefly, and then falls to nothing.
        """
        for name, tensor in (load_file(start) if start else {}).items():
            self.own[name].data.copy_(tensor)
        rate, epochs = RATE / 3 if start else RATE, [draw() for _ in range(1 if start else count)]
        steps, started = sum(map(len, epochs)), time.monotonic()
        optimizer = torch.optim.AdamW(self.own.values(), rate, weight_decay=0, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
        )
        self.is_training = True
        for number, epoch in enumerate(epochs, 1):
            total = 0.0
            for batch in epoch:
                value = loss(batch)
                value.backward()
                torch.nn.utils.clip_grad_norm_(self.own.values(), 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                total += value.item()
            seconds = time.monotonic() - started
            print(
                f"epoch {number}: loss {total / len(epoch):.3f}, {seconds:.0f} s", file=sys.stderr
            )
        self.is_training = False

    def save(self, path: Path) -> None:
        """A tensor replaces the stock one of its name, and `up @ down` is added to a weight."""
        layers = {name: head.layers for name, head in self.heads.items()}
        tensors = {name: tensor.detach().half() for name, tensor in self.own.items()}
        save_file(tensors, path, {"layers": json.dumps(layers)})


def padded(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows])


def batches(examples: Sequence[Example], chance: random.Random) -> Iterator[list[Example]]:
    """Groups examples of about one length, so that little is spent on padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=lambda it: len(it.ids) + 3 * chance.random()):
        if (len(batch) + 1) * len(example.ids) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(example)
    if batch:
        yield batch
