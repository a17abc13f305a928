"""Remanent over HTTP beside mem0 and MemPalace in process, on the same messages, in one run."""

import argparse
import itertools
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from chart import draw
from rivals import Mem0, MemPalace, give_a_home
from served import Record, Served, p50, p95, read_lines, seconds

QUESTIONS_A_TURN = 25


class System(Protocol):
    name: str

    def take_in(self, user: str, messages: list[Record]) -> None: ...

    def recall(self, question: Record) -> list[str]: ...


class Remanent:
    name = "Remanent"

    def __init__(self, served: Served) -> None:
        self.served = served

    def take_in(self, user: str, messages: list[Record]) -> None:
        self.served.import_all(messages)

    def recall(self, question: Record) -> list[str]:
        now = {"now": question["now"]} if "now" in question else {}
        hits = self.served.recall(question["user"], question["question"], kinds=["message"], **now)
        return [hit["id"] for hit in hits]


@dataclass
class Result:
    import_seconds: float = 0
    times: list[float] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)


def measure(
    systems: list[System], by_user: dict[str, list[Record]], questions: list[Record]
) -> dict[str, Result]:
    """The systems take turns, so that each meets the same noise."""
    results = {system.name: Result() for system in systems}
    for system in systems:
        system.take_in("warm-up", [{"user": "warm-up", "id": "1", "text": "I keep bees."}])
        system.recall({"user": "warm-up", "question": "What do I keep?"})
    for (user, messages), system in itertools.product(by_user.items(), systems):
        results[system.name].import_seconds += seconds(system.take_in, user, messages)
        # Idle threads spin for a while, and would slow the next system.
        time.sleep(0.5)
    for start, system in itertools.product(range(0, len(questions), QUESTIONS_A_TURN), systems):
        result = results[system.name]
        for question in questions[start : start + QUESTIONS_A_TURN]:
            asked = time.perf_counter()
            found = set(system.recall(question))
            result.times.append(time.perf_counter() - asked)
            result.shares.append(statistics.mean(it in found for it in question["messages"]))
        time.sleep(0.2)
    return results


def report(results: dict[str, Result], messages: int) -> None:
    print("| | Recall@10 | Recall, p50 | p95 | Messages taken in a second |\n|---|---|---|---|---|")
    for name, it in results.items():
        times = f"{p50(it.times):.1f} ms | {p95(it.times):.1f} ms"
        share, rate = statistics.mean(it.shares), messages / it.import_seconds
        print(f"| {name} | {share:.1%} | {times} | {rate:.0f} |")
    ours, *others = results.values()
    recall = min(p50(it.times) for it in others) / p50(ours.times)
    taking_in = min(it.import_seconds for it in others) / ours.import_seconds
    print(f"\nBeside the faster peer: recall {recall:.1f} times, import {taking_in:.1f} times.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `remanent eval` takes it")
    parser.add_argument("--users", type=int, help="only the first so many")
    parser.add_argument("--chart", type=Path, help="where to draw the result, as SVG")
    arguments = parser.parse_args()

    by_user: dict[str, list[Record]] = {}
    for message in read_lines(arguments.folder / "messages.jsonl"):
        by_user.setdefault(message["user"], []).append(message)
    by_user = dict(itertools.islice(by_user.items(), arguments.users))
    questions = read_lines(arguments.folder / "questions.jsonl")
    questions = [it for it in questions if it["user"] in by_user and it.get("messages")]
    count = sum(map(len, by_user.values()))
    print(f"{len(by_user)} users, {count} messages, {len(questions)} questions\n")

    with tempfile.TemporaryDirectory() as scratch, Served(Path(scratch)) as served:
        folder = Path(scratch)
        model = give_a_home(folder / "home")
        systems: list[System] = [Remanent(served), Mem0(folder, model), MemPalace(folder)]
        results = measure(systems, by_user, questions)
    report(results, count)
    if arguments.chart:
        points = {name: (p50(it.times), statistics.mean(it.shares)) for name, it in results.items()}
        draw(points, arguments.folder.name, arguments.chart)


if __name__ == "__main__":
    main()
