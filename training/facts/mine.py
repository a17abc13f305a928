"""Prints each fact in some chats with its nearest earlier neighbours, as pairs to be labelled.

Run it in `training/`, as `python -m facts.mine FILE…`. Every pair is printed as `both`, which most
are. They are the pairs that a long history puts before the classifier.
"""

import sys
from collections import defaultdict
from pathlib import Path

import torch
from adapter import CLS, SEP, WIDTH, Adapter, Head, tokenizer
from torch.nn import functional

from .corpus import Fact, Message, read_chats
from .relations import Example

NEIGHBOURS = 2
MIN_COSINE = 0.36


def marked(message: Message, fact: Fact) -> str:
    words, end = "", fact.span[0]
    for slot, (start, stop) in fact.values:
        words += f"{message.text[end:start]}{{{slot}:{message.text[start:stop]}}}"
        end = stop
    words += message.text[end : fact.span[1]]
    tags = " ".join([fact.topic, *([fact.kind] if fact.kind != "lasting" else []), *fact.flags])
    return f"[[{tags}{''.join(fact.link or ())}|{words}]]".replace("\n", "\\n")


def main() -> None:
    stock = Adapter({"same": Head(6, WIDTH)}, [0])
    stock.own["same.weight"] = torch.eye(WIDTH)

    def embed(text: str) -> torch.Tensor:
        ids = [CLS, *tokenizer().encode(text, add_special_tokens=False).ids, SEP]
        return stock([Example(ids, [0] * len(ids), 0)], "same")[0].mean(0)

    for history in (it for path in sys.argv[1:] for it in read_chats(Path(path), [])):
        said: dict[str, list[tuple[Message, Fact]]] = defaultdict(list)
        for message in (turn for conversation in history for turn in conversation):
            said[message.speaker] += [(message, fact) for fact in message.facts]
        for facts in filter(None, said.values()):
            vectors = functional.normalize(torch.stack([embed(m.wording(f)) for m, f in facts]))
            laters = defaultdict(list)
            for later, cosines in enumerate(vectors @ vectors.T):
                for earlier in cosines[:later].argsort(descending=True)[:NEIGHBOURS].tolist():
                    if cosines[earlier] >= MIN_COSINE and facts[earlier][0] is not facts[later][0]:
                        laters[earlier].append(later)
            for earlier, found in sorted(laters.items()):
                print(marked(*facts[earlier]))
                print(*(f"both {marked(*facts[later])}" for later in found), sep="\n")


if __name__ == "__main__":
    with torch.no_grad():
        main()
