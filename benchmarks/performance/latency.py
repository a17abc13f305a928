"""Times a warm recall in the library beside its query's embedding, and a one-shot command."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from history import USER, long_history
from served import BINARY, p50, p95, read_lines, seconds

ONE_SHOTS = 20
QUESTIONS = 1000


def run(command: list[str | Path], given: str = "") -> str:
    done = subprocess.run(command, input=given, text=True, check=True, stdout=subprocess.PIPE)
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as `remanent eval` takes it")
    parser.add_argument("--messages", type=int, default=10_000)
    arguments = parser.parse_args()
    messages = long_history(read_lines(arguments.folder / "messages.jsonl"), arguments.messages)
    every = [it["question"] for it in read_lines(arguments.folder / "questions.jsonl")]
    questions = [" ".join(text.split()) for text in every[:: max(1, len(every) // QUESTIONS)]]

    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch) / "memory.db"
        remanent: list[str | Path] = [BINARY, "--store", store, "--json"]
        run([*remanent, "import", "-"], "\n".join(map(json.dumps, messages)))
        warm_recall = Path(BINARY).parent / "examples/warm_recall"
        warm = json.loads(run([warm_recall, store, USER], "\n".join(questions)))
        recall = [*remanent, "recall", "--user", USER]
        shots = [seconds(run, [*recall, it]) for it in questions[:ONE_SHOTS]]

    embedding, whole = p50(warm["embedding"]), p50(warm["recall"])
    print(f"Embedding the query: p50 {embedding:.2f} ms")
    print(f"Warm recall: p50 {whole:.2f} ms, p95 {p95(warm['recall']):.2f} ms")
    print(f"Difference: {whole - embedding:.2f} ms")
    print(f"One-shot command: p50 {p50(shots):.0f} ms, slowest {1000 * max(shots):.0f} ms")


if __name__ == "__main__":
    main()
