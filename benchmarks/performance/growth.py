"""How one user's costs grow with their messages, and what many users cost under a budget."""

import argparse
import contextlib
import itertools
import random
import tempfile
from pathlib import Path

from history import USER, long_history
from served import Record, Served, p50, p95, read_lines, seconds

TURNS, CALLS_A_TURN = 10, 50


def warmed(served: Served, questions: list[str]) -> Served:
    """Has it take the memory that does not depend on any user."""
    served.import_all([{"user": "warm-up", "text": "I keep bees."}])
    for question in questions[:20]:
        served.recall("warm-up", question)
    return served


def one_user(work: Path, messages: list[Record], questions: list[str], sizes: list[int]) -> None:
    rows: dict[str, list[float]] = {}

    def note(row: str, value: float) -> None:
        rows.setdefault(row, []).append(value)

    for size in sizes:
        with Served(work / str(size)) as served:
            took = seconds(warmed(served, questions).import_all, long_history(messages, size))
            note("Import, ms a message", 1000 * took / size)

    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Served(work / str(size))) for size in sizes]
        for size, served in zip(sizes, servers, strict=True):
            before = warmed(served, questions).memory()
            note("First recall, ms", 1000 * seconds(served.recall, USER, questions[0]))
            note("Memory that it takes, bytes a message", (served.memory() - before) / size)

        # The sizes take turns, so that each meets the same noise.
        recalls: list[list[float]] = [[] for _ in sizes]
        writes: list[list[float]] = [[] for _ in sizes]
        for turn, (place, served) in itertools.product(range(TURNS), enumerate(servers)):
            asked = questions[turn * CALLS_A_TURN :][:CALLS_A_TURN]
            recalls[place] += [seconds(served.recall, USER, it) for it in asked]
        for turn, (place, served) in itertools.product(range(TURNS), enumerate(servers)):
            for message in messages[turn * 10 :][:10]:
                body = {"messages": [{"user": USER, "text": message["text"]}]}
                writes[place].append(seconds(served.call, "POST", "/v1/messages", body))
            served.call("POST", "/v1/work/settle", {"user": USER})
    rows["Recall, p50 in ms"] = [p50(times) for times in recalls]
    rows["Recall, p95 in ms"] = [p95(times) for times in recalls]
    rows["Write, p50 in ms"] = [p50(times) for times in writes]

    print("| Messages |", *(f"{size:,} |" for size in sizes), "Last over first |")
    print("|---" * (len(sizes) + 2) + "|")
    for row, values in rows.items():
        cells = (f"{value:,.{0 if value >= 100 else 2}f} |" for value in values)
        print(f"| {row} |", *cells, f"{values[-1] / values[0]:.2f} |")


def many_users(
    work: Path, messages: list[Record], questions: list[str], users: int, each: int
) -> None:
    spread = enumerate(long_history(messages, users * each))
    with Served(work / "many") as served:
        served.import_all({**message, "user": f"u{number // each}"} for number, message in spread)

    print(
        f"\n| {users:,} users of {each} messages | Memory | First recall, p50 | p95 | Next, p50 |"
    )
    print("|---|---|---|---|---|")
    order = random.Random(1).sample(range(users), users)
    for budget in (512, 32):
        with Served(work / "many", f"index_bytes = {budget << 20}") as served:
            before = warmed(served, questions).memory()
            cold, warm = [], []
            for user, question in zip(order, itertools.cycle(questions)):
                cold.append(seconds(served.recall, f"u{user}", question))
                if user % 10 == 0:
                    warm.append(seconds(served.recall, f"u{user}", question))
            grown = (served.memory() - before) / (1 << 20)
        times = f"{p50(cold):.1f} ms | {p95(cold):.1f} ms | {p50(warm):.1f} ms"
        print(f"| Under {budget} MiB | {grown:.0f} MiB | {times} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `remanent eval` takes it")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1_000, 10_000, 100_000])
    parser.add_argument("--users", type=int, default=10_000, help="0 leaves that part out")
    parser.add_argument("--each", type=int, default=10, help="messages for each of those users")
    parser.add_argument(
        "--work", type=Path, help="keeps the stores, whose imports then add nothing"
    )
    arguments = parser.parse_args()
    messages = read_lines(arguments.folder / "messages.jsonl")
    questions = [it["question"] for it in read_lines(arguments.folder / "questions.jsonl")]
    random.Random(1).shuffle(questions)
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        if arguments.sizes:
            one_user(work, messages, questions, arguments.sizes)
        if arguments.users:
            many_users(work, messages, questions, arguments.users, arguments.each)


if __name__ == "__main__":
    main()
