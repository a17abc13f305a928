"""Gets the ranker's raw signals from the real library, as arrays."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpus import PIECE_MARK, Corpus, write_lines
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
ROOT = Path(__file__).resolve().parents[3]
FOLDS = 5
# The columns of weights are one for each kind of memory, one for words only, and two for deep.
KINDS = 3
PLAIN_COLUMNS = KINDS + 1


@dataclass(frozen=True)
class Table:
    """Questions by candidates, padded to one width."""

    name: str
    signal_names: list[str]
    signals: Floats
    closeness: Floats
    present: Flags
    evidence: NDArray[np.int64]
    """Which of its question's pieces of evidence a candidate is, or -1."""
    evidence_count: Floats
    setting: Floats
    """How much each set of weights counts for the question."""
    fold: NDArray[np.int64]

    @property
    def words_only(self) -> Flags:
        """For each question, whether it was answered without vectors."""
        return self.setting[:, KINDS] > 0


def build_dumper() -> Path:
    command = "cargo build --release -p remanent --features fitting --example dump_signals"
    subprocess.run(command.split(), cwd=ROOT, check=True)
    return ROOT / "target/release/examples/dump_signals"


def dump(dumper: Path, work: Path, corpus: Corpus, model: str, deep: bool = False) -> Table:
    """The store in `work` is kept, so that later runs need not embed again."""
    messages, questions = work / "messages.jsonl", work / "questions.jsonl"
    write_lines(messages, corpus.messages)
    write_lines(questions, corpus.questions)
    command: list[str | Path] = [dumper, work / f"{corpus.name}.db", messages, questions, model]
    output = subprocess.run(command + ["deep"] * deep, check=True, stdout=subprocess.PIPE).stdout
    rows = [json.loads(line) for line in output.splitlines()]

    shape = (len(rows), max(len(row["candidates"]) for row in rows))
    users = corpus.users()
    table = Table(
        name=corpus.name + (", words only" if model == "none" else ""),
        signal_names=rows[0]["signal_names"],
        signals=np.zeros((*shape, len(rows[0]["signal_names"])), np.float32),
        closeness=np.zeros((*shape, len(rows[0]["closeness_names"])), np.float32),
        present=np.zeros(shape, np.bool_),
        evidence=np.full(shape, -1),
        evidence_count=np.array([len(set(q["messages"])) for q in corpus.questions], np.float32),
        setting=np.array([row["setting"] for row in rows], np.float32),
        fold=np.array([users.index(q["user"]) % FOLDS for q in corpus.questions]),
    )
    for asked, (row, question) in enumerate(zip(rows, corpus.questions, strict=True)):
        for place, candidate in enumerate(row["candidates"]):
            table.present[asked, place] = True
            table.signals[asked, place] = candidate["signals"]
            table.closeness[asked, place] = candidate["closeness"]
            whole = candidate["id"].split(PIECE_MARK)[0]
            if whole in question["messages"]:
                table.evidence[asked, place] = question["messages"].index(whole)
    return table
