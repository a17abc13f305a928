"""Scores pairs of messages through the real command: import, and then the facts that result."""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TIMES = ["2024-03-06T10:00:00Z", "2024-04-06T10:00:00Z"]

Fact = dict[str, Any]


def facts_of(command: Path, pairs: list[dict[str, Any]]) -> list[list[Fact]]:
    """Each pair is a user of its own."""
    lines = [
        json.dumps({"user": str(user), "id": str(turn), "time": TIMES[turn], "text": text})
        for user, pair in enumerate(pairs)
        for turn, text in enumerate(pair["messages"])
    ]
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments: str, given: str = "") -> str:
            line = [str(command), "--store", f"{folder}/pairs.db", "--json", *arguments]
            return subprocess.check_output(line, input=given, encoding="utf-8")

        run("import", "-", given="\n".join(lines))
        listings = (run("facts", "--user", str(user), "--all") for user in range(len(pairs)))
        return [json.loads(listing)["items"] for listing in listings]


def is_right(expect: str, facts: list[Fact]) -> bool:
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


def is_superseded(facts: list[Fact]) -> bool:
    return any(fact["status"] == "superseded" for fact in facts)


def score(command: Path, path: Path, shows_misses: bool) -> None:
    pairs = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    wrongly_superseded = 0
    for pair, facts in zip(pairs, facts_of(command, pairs), strict=True):
        expect, text = pair["expect"], "".join(pair["messages"])
        language = "Chinese" if any("\u4e00" <= c <= "\u9fff" for c in text) else "English"
        passes = is_right(expect, facts)
        for group in ("all", language, expect):
            right[group] += passes
            total[group] += 1
        wrongly_superseded += expect != "replaces" and is_superseded(facts)
        if shows_misses and not passes:
            print(expect, pair["messages"], [(fact["status"], fact["text"]) for fact in facts])
    print(path.name)
    for group in sorted(total):
        print(f"  {group:9} {right[group]}/{total[group]} ({right[group] / total[group]:.1%})")
    print(f"  wrongly superseded: {wrongly_superseded}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--command", type=Path, default=ROOT / "target/release/remanent")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.files:
        score(arguments.command, path, arguments.misses)


if __name__ == "__main__":
    main()
