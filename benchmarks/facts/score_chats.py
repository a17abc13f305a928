"""Imports folders of chats through the real command, and scores the facts that result.

A folder has `messages.jsonl`, and may have `labels.jsonl`, whose lines give a message's `user`, its
`id`, and a `label` of `lasting` or `passing`.
"""

import argparse
import random
import tempfile
from pathlib import Path

from command import RELEASE_BUILD, Record, Store, read_lines

SAMPLED_FACTS = 200
TURNS_BEFORE = 3
SHOWN_CHARACTERS = 900


class Chats:
    def __init__(self, folder: Path, command: Path) -> None:
        self.messages = read_lines(folder / "messages.jsonl")
        self.places = {
            (it["user"], it["conversation"], it["id"]): at for at, it in enumerate(self.messages)
        }
        with tempfile.TemporaryDirectory() as scratch:
            store = Store(command, Path(scratch, "chats.db"))
            store.add(self.messages)
            users = sorted({message["user"] for message in self.messages})
            self.facts = [fact for user in users for fact in store.facts(user)]

    def supersessions(self) -> list[tuple[Record, Record]]:
        by_id = {(fact["user"], fact["id"]): fact for fact in self.facts}
        superseded = (fact for fact in self.facts if fact.get("superseded_by"))
        return [(fact, by_id[fact["user"], fact["superseded_by"]]) for fact in superseded]

    def in_context(self, heading: str, fact: Record) -> str:
        source = fact["sources"][0]
        at = self.places[fact["user"], source["conversation"], source["id"]]
        lines = [f"{heading} (about {fact['subject']}, {fact['valid_from'][:10]}): {fact['text']}"]
        for turn in self.messages[max(0, at - TURNS_BEFORE) : at + 1]:
            is_source = turn is self.messages[at]
            if turn["conversation"] == source["conversation"]:
                text = " ".join(turn["text"].split())
                text = text if is_source else text[-SHOWN_CHARACTERS // 4 :]
                lines.append(f"    {turn.get('name') or turn['role']}: {text[:SHOWN_CHARACTERS]}")
        return "\n".join(lines)


def score(folder: Path, chats: Chats, shows_misses: bool) -> None:
    print(f"{folder.name}: {len(chats.facts)} facts, {len(chats.supersessions())} supersessions")
    if not (folder / "labels.jsonl").exists():
        return
    stated = {(fact["user"], it["id"]): fact for fact in chats.facts for it in fact["sources"]}
    texts = {(it["user"], it["id"]): it["text"] for it in chats.messages}
    for kind in ("lasting", "passing"):
        labels = read_lines(folder / "labels.jsonl")
        keys = [(it["user"], it["id"]) for it in labels if it["label"] == kind]
        count = sum(key in stated for key in keys)
        print(f"  {kind} messages with a fact: {count}/{len(keys)} ({count / len(keys):.1%})")
        for key in keys if shows_misses else []:
            if (key in stated) != (kind == "lasting"):
                print("   ", stated[key]["text"] if key in stated else texts[key])


def write_review(folder: Path, sets: list[Chats], seed: int) -> None:
    """Writes every supersession, and random facts in equal numbers from each set."""
    chance, facts, changes = random.Random(seed), [], []
    for chats in sets:
        sample = chance.sample(chats.facts, min(len(chats.facts), SAMPLED_FACTS // len(sets)))
        facts += [chats.in_context("FACT", fact) for fact in sample]
        for old, new in chats.supersessions():
            changes.append(chats.in_context("OLD", old) + "\n" + chats.in_context("NEW", new))
    folder.mkdir(parents=True, exist_ok=True)
    for name, cases in (("facts.txt", facts), ("supersessions.txt", changes)):
        numbered = (f"{number}.\n{case}\n\n" for number, case in enumerate(cases, 1))
        (folder / name).write_text("".join(numbered), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--command", type=Path, default=RELEASE_BUILD)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--review", type=Path, help="a folder to write cases to, for a judge")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    sets = [Chats(folder, arguments.command) for folder in arguments.folders]
    for folder, chats in zip(arguments.folders, sets, strict=True):
        score(folder, chats, arguments.misses)
    if arguments.review:
        write_review(arguments.review, sets, arguments.seed)


if __name__ == "__main__":
    main()
