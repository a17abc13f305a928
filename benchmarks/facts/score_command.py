"""Scores pairs of messages through the real command: import, and then the facts that result."""

import argparse
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from command import RELEASE_BUILD, Record, Store, read_lines

TIMES = ["2024-03-06T10:00:00Z", "2024-04-06T10:00:00Z"]


def facts_alone(store: Store, pairs: list[Record]) -> list[list[Record]]:
    """Each pair is a user of its own."""
    store.add(
        {"user": str(user), "id": str(turn), "time": TIMES[turn], "text": text}
        for user, pair in enumerate(pairs)
        for turn, text in enumerate(pair["messages"])
    )
    return [store.facts(str(user)) for user in range(len(pairs))]


def facts_in_history(store: Store, pairs: list[Record], path: Path) -> list[list[Record]]:
    """The file's busiest speaker says each pair, in the middle of their chat and after its end."""
    messages = read_lines(path)
    speakers = Counter((it["user"], it.get("name")) for it in messages if it["role"] == "user")
    [((user, name), _)] = speakers.most_common(1)
    history = [message for message in messages if message["user"] == user]
    times = sorted(message["time"] for message in history)
    store.add(history)
    found = []
    for pair in pairs:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(store.path.parent, folder, dirs_exist_ok=True)
            copy, speaker = Store(store.command, Path(folder, store.path.name)), {"name": name}
            said = zip("01", (times[len(times) // 2], times[-1]), pair["messages"], strict=True)
            copy.add(
                {"user": user, "conversation": f"pair {id}", "id": id, "time": time, "text": text}
                | speaker
                for id, time, text in said
            )
            facts = copy.facts(user)
        for fact in facts:
            fact["sources"] = [it for it in fact["sources"] if it["conversation"][:5] == "pair "]
        found.append([fact for fact in facts if fact["sources"]])
    return found


def is_right(expect: str, facts: list[Record]) -> bool:
    def states(*turns: str) -> set[str]:
        """Of the facts whose sources are exactly these messages."""
        return {f["status"] for f in facts if {s["id"] for s in f["sources"]} == set(turns)}

    if expect == "replaces":
        return "superseded" in states("0") and "current" in states("1")
    if expect == "both":
        return states("0") == {"current"} and not states("0", "1") and not is_superseded(facts)
    if expect == "same":
        return len(facts) == 1 and states("0", "1") == {"current"}
    return not facts


def is_superseded(facts: list[Record]) -> bool:
    return any(fact["status"] == "superseded" for fact in facts)


def score(path: Path, arguments: argparse.Namespace) -> None:
    pairs = read_lines(path)
    with tempfile.TemporaryDirectory() as folder:
        store = Store(arguments.command, Path(folder, "pairs.db"))
        if arguments.history:
            found = facts_in_history(store, pairs, arguments.history)
        else:
            found = facts_alone(store, pairs)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    wrongly_superseded = 0
    for pair, facts in zip(pairs, found, strict=True):
        expect, text = pair["expect"], "".join(pair["messages"])
        language = "Chinese" if any("\u4e00" <= c <= "\u9fff" for c in text) else "English"
        passes = is_right(expect, facts)
        for group in ("all", language, expect):
            right[group] += passes
            total[group] += 1
        wrongly_superseded += expect != "replaces" and is_superseded(facts)
        if arguments.misses and not passes:
            print(expect, pair["messages"], [(fact["status"], fact["text"]) for fact in facts])
    print(path.name)
    for group in sorted(total):
        print(f"  {group:9} {right[group]}/{total[group]} ({right[group] / total[group]:.1%})")
    print(f"  wrongly superseded: {wrongly_superseded}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--command", type=Path, default=RELEASE_BUILD)
    parser.add_argument("--history", type=Path, help="a messages.jsonl to plant each pair in")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.files:
        score(path, arguments)


if __name__ == "__main__":
    main()
