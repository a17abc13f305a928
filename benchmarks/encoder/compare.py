"""Compare Remanent's encoder with ONNX Runtime's int8 all-MiniLM-L6-v2.

    pip install -r benchmarks/encoder/requirements.txt
    python benchmarks/encoder/compare.py messages.jsonl

Both runtimes get the same texts and threads, and take turns, so that a busy moment
does not favour either. Times run from text to unit vector. ONNX Runtime gets texts
sorted by length, and the fastest of several batch sizes and ways to use its threads.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "all-MiniLM-L6-v2"
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
WINDOW = 256
LONG_TOKENS = 200
QUERY_WORDS = 10
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64)
# ONNX Runtime's threads spin for a while after a run; let them stop between turns.
SETTLE_SECONDS = 0.3

LEAST_THROUGHPUT_RATIO = 1.0
MOST_QUERY_RATIO = 1.25
LEAST_COSINE = 0.985

Vectors = NDArray[np.float32]


class Remanent:
    """The `encoder_bench` example, running as a child process."""

    def __init__(self, threads: int) -> None:
        cargo = "cargo run --release -p remanent-models --example encoder_bench --"
        self.process = subprocess.Popen(
            [*cargo.split(), MODEL, str(threads)],
            cwd=Path(__file__).parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.loaded = self._answer()

    def _answer(self) -> Any:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            sys.exit("encoder_bench stopped; its message is above")
        return json.loads(line)

    def _ask(self, kind: str, texts: Sequence[str]) -> Any:
        print(json.dumps({kind: texts}), file=self.process.stdin, flush=True)
        return self._answer()

    def passages(self, texts: Sequence[str]) -> tuple[float, Vectors]:
        answer = self._ask("passages", texts)
        return answer["seconds"], np.array(answer["vectors"], dtype=np.float32)

    def queries(self, texts: Sequence[str]) -> float:
        return float(statistics.median(self._ask("queries", texts)["seconds"]))

    def close(self) -> None:
        self.process.communicate()


class Onnx:
    """A session that `callers` threads share, each call using `threads` threads."""

    def __init__(self, file: str, threads: int, callers: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(
            hf_hub_download(ONNX_MODEL, file), options, ["CPUExecutionProvider"]
        )
        self.tokenizer = load_tokenizer()
        self.callers = callers
        self.label = f"{callers} × {threads} threads"

    def _run(self, batch: Sequence[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        inputs = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(ids),
        }
        hidden = self.session.run(None, inputs)[0]
        sums = (mask[:, None, :].astype(np.float32) @ hidden)[:, 0]
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def passages(self, texts: Sequence[str], batch_size: int) -> tuple[float, Vectors]:
        start = time.perf_counter()
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]
        order = sorted(range(len(ids)), key=lambda index: -len(ids[index]))
        batches = [
            [ids[index] for index in order[first : first + batch_size]]
            for first in range(0, len(order), batch_size)
        ]
        with ThreadPoolExecutor(self.callers) as pool:
            vectors = np.concatenate(list(pool.map(self._run, batches)))
        return time.perf_counter() - start, vectors[np.argsort(order)]

    def queries(self, texts: Sequence[str]) -> float:
        times = []
        for text in texts:
            start = time.perf_counter()
            self._run([self.tokenizer.encode(text).ids])
            times.append(time.perf_counter() - start)
        return statistics.median(times)


@dataclass
class Row:
    """One measure for both runtimes, and whether it meets its target."""

    measure: str
    ours: str
    theirs: str
    ratio: str
    met: bool


def load_tokenizer() -> Any:
    tokenizer = Tokenizer.from_file(hf_hub_download(ONNX_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def choose_texts(path: Path, count: int) -> tuple[list[str], list[str], list[str]]:
    """Messages as they are, messages joined into long texts, and query-sized starts."""
    tokenizer = load_tokenizer()
    with path.open(encoding="utf-8-sig") as lines:
        messages = [json.loads(line)["text"] for line in lines if line.strip()]
    random.Random(0).shuffle(messages)
    # Past the window the runtimes would do different work.
    messages = [text for text in messages if len(tokenizer.encode(text)) <= WINDOW]

    long: list[str] = []
    joined = ""
    for text in messages:
        longer = f"{joined} {text}".strip()
        tokens = len(tokenizer.encode(longer))
        if abs(tokens - LONG_TOKENS) <= 20:
            long.append(longer)
            joined = ""
        elif tokens < LONG_TOKENS:
            joined = longer
        if len(long) > count // 6:
            break
    if not long:
        sys.exit(f"{path} has too little text to measure with")
    queries = [" ".join(text.split()[:QUERY_WORDS]) for text in messages[:200]]
    return messages[:count], long, queries


def compare_passages(
    name: str,
    texts: list[str],
    ours: Remanent,
    sessions: list[Onnx],
    reference: Onnx,
    rounds: int,
) -> list[Row]:
    plans = [(session, size) for session in sessions for size in BATCH_SIZES]
    # Try every plan once, then the best few again, lest one lucky run decide.
    for keep in (4, 1):
        plans.sort(key=lambda plan: plan[0].passages(texts, plan[1])[0])
        del plans[keep:]
    theirs, size = plans[0]
    print(f"{name}: ONNX Runtime is fastest in batches of {size}, {theirs.label}")

    our_times, their_times = [], []
    for _ in range(rounds):
        time.sleep(SETTLE_SECONDS)
        seconds, our_vectors = ours.passages(texts)
        our_times.append(seconds)
        seconds, their_vectors = theirs.passages(texts, size)
        their_times.append(seconds)
    our_rate = len(texts) / statistics.median(our_times)
    their_rate = len(texts) / statistics.median(their_times)

    exact = reference.passages(texts, 8)[1]
    our_cosines = (our_vectors * exact).sum(axis=1)
    their_cosines = (their_vectors * exact).sum(axis=1)
    return [
        Row(
            f"{name}: texts/s",
            f"{our_rate:.0f}",
            f"{their_rate:.0f}",
            f"{our_rate / their_rate:.2f}",
            our_rate / their_rate >= LEAST_THROUGHPUT_RATIO,
        ),
        Row(
            f"{name}: mean (least) cosine to f32",
            f"{our_cosines.mean():.4f} ({our_cosines.min():.4f})",
            f"{their_cosines.mean():.4f} ({their_cosines.min():.4f})",
            "",
            bool(our_cosines.mean() >= LEAST_COSINE),
        ),
    ]


def compare_queries(name: str, texts: list[str], ours: Remanent, theirs: Onnx, rounds: int) -> Row:
    our_times, their_times = [], []
    for _ in range(rounds):
        time.sleep(SETTLE_SECONDS)
        our_times.append(ours.queries(texts))
        their_times.append(theirs.queries(texts))
    our_time, their_time = statistics.median(our_times), statistics.median(their_times)
    return Row(
        f"{name}: one at a time, median ms",
        f"{our_time * 1000:.2f}",
        f"{their_time * 1000:.2f}",
        f"{our_time / their_time:.2f}",
        our_time / their_time <= MOST_QUERY_RATIO,
    )


def main() -> int:
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("messages", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--threads", type=int, default=cores, help="default: all cores")
    parser.add_argument("--rounds", type=int, default=5, help="default: 5")
    parser.add_argument("--texts", type=int, default=600, help="default: 600")
    args = parser.parse_args()
    if min(args.threads, args.rounds, args.texts) < 1 or args.threads > cores:
        parser.error(f"counts must be positive, and --threads at most {cores}")
    if not args.messages.is_file():
        parser.error(f"{args.messages} is not a file")
    os.environ["RAYON_NUM_THREADS"] = str(args.threads)

    short, long, queries = choose_texts(args.messages, args.texts)
    ours = Remanent(args.threads)
    int8 = "onnx/model_quantized.onnx"
    sessions = [Onnx(int8, args.threads), Onnx(int8, 1, callers=args.threads)]
    reference = Onnx("onnx/model.onnx", args.threads)
    print(
        f"{platform.machine()}, {ours.loaded['instruction_set']}, "
        f"{args.threads} threads; ONNX Runtime {onnxruntime.__version__}; "
        f"Remanent loaded in {ours.loaded['seconds'] * 1000:.0f} ms"
    )

    def describe(kind: str, texts: list[str]) -> str:
        tokens = statistics.mean(map(len, reference.tokenizer.encode_batch(texts)))
        return f"{kind}, {tokens:.0f} tokens"

    rows = []
    for kind, texts in [("Messages", short), ("Long texts", long)]:
        name = describe(kind, texts)
        rows += compare_passages(name, texts, ours, sessions, reference, args.rounds)
    singles = [
        ("Queries", queries),
        ("Messages", short[:100]),
        ("Long texts", long[:20]),
    ]
    for kind, texts in singles:
        name = describe(kind, texts)
        rows.append(compare_queries(name, texts, ours, sessions[0], args.rounds))
    ours.close()

    print("\n| Measure | Remanent | ONNX Runtime int8 | Ratio | Target |")
    print("|---|---|---|---|---|")
    for row in rows:
        verdict = "met" if row.met else "MISSED"
        print(f"| {row.measure} | {row.ours} | {row.theirs} | {row.ratio} | {verdict} |")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
