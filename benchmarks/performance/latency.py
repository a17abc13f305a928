"""Times import, warm recall and a one-shot `remanent recall` for one user with many messages."""

import argparse
import itertools
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target/release"
USER = "one"
ONE_SHOTS = 20
QUESTIONS = 1000


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def one_users_messages(folders: list[Path], count: int) -> str:
    """Everyone's messages as one user's, repeated in new conversations until there are enough."""
    messages = [message for folder in folders for message in read_lines(folder / "messages.jsonl")]
    lines = []
    for number, message in zip(range(count), itertools.cycle(messages)):
        conversation = f"{number // len(messages)}/{message['user']}/{message['conversation']}"
        lines.append(json.dumps({**message, "user": USER, "conversation": conversation}))
    return "\n".join(lines)


def timed(command: list[str | Path], given: str = "") -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, input=given, text=True, check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="as `remanent eval` takes them")
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--work", type=Path, default=ROOT / "target/latency", help="for the store")
    arguments = parser.parse_args()
    build = "cargo build --release --bin remanent --example warm_recall"
    subprocess.run(build.split(), cwd=ROOT, check=True)

    names = "-".join(folder.name for folder in arguments.folders)
    store = arguments.work / f"{names}-{arguments.messages}.db"
    remanent: list[str | Path] = [BUILT / "remanent", "--store", store, "--json"]
    messages = one_users_messages(arguments.folders, arguments.messages)
    seconds, report = timed([*remanent, "import", "-"], messages)
    if added := json.loads(report)["added"]:
        print(f"Import: {added / seconds:.0f} messages/s")

    every = [q["question"] for f in arguments.folders for q in read_lines(f / "questions.jsonl")]
    questions = [" ".join(text.split()) for text in every[:: max(1, len(every) // QUESTIONS)]]
    _, report = timed([BUILT / "examples/warm_recall", store, USER], "\n".join(questions))
    warm = json.loads(report)
    embedding, recall = statistics.median(warm["embedding"]), statistics.median(warm["recall"])
    print(f"Embedding the query: p50 {embedding:.2f} ms")
    slow = statistics.quantiles(warm["recall"], n=20)[-1]
    print(f"Warm recall: p50 {recall:.2f} ms, p95 {slow:.2f} ms")
    print(f"Difference: {recall - embedding:.2f} ms")

    shots = [timed([*remanent, "recall", "--user", USER, q])[0] for q in questions[:ONE_SHOTS]]
    print(f"One-shot command: p50 {statistics.median(shots):.3f} s, slowest {max(shots):.3f} s")


if __name__ == "__main__":
    main()
