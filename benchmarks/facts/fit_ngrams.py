"""Fits the n-gram classifier of terse Chinese facts, and prints `whole_message/weights.rs`.

It reads the files beside it. The cross-validated score goes to standard error.
"""

import json
import re
import sys
import textwrap
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

Array = NDArray[np.float64]

FOLDER = Path(__file__).parent
FOLDS = 5
PENALTY = 0.6
LEAST_COUNT = 3
LEAST_WEIGHT = 0.25
LONGEST = 110


def ngrams(text: str) -> set[str]:
    """As `ngrams` in `src/chinese/whole_message/ngrams.rs`: unigrams and bigrams."""
    words = re.findall(r"[a-z]+|[0-9]+|[\u3400-\u9fff]", text.lower())
    words = ["^", *("0" if word.isdigit() else word for word in words), "$"]
    return {*words[1:-1], *(f"{a}_{b}" for a, b in pairwise(words))}


def examples() -> dict[str, bool]:
    labels: dict[str, bool] = {}
    for path in sorted(FOLDER.glob("*.jsonl")):
        for pair in map(json.loads, path.read_text().splitlines()):
            # The second message of a `both` pair need not last.
            messages = pair["messages"][: 1 if pair["expect"] == "both" else 2]
            if "development" not in path.name or pair["expect"] == "none":
                for message in messages:
                    stated = re.sub(r"[^,.!，。！]*[?？]$", "", message)
                    labels[stated] = pair["expect"] != "none"
    for name, lasts in (("lasting.txt", True), ("passing.txt", False), ("terse.txt", False)):
        labels |= dict.fromkeys((FOLDER / name).read_text().splitlines(), lasts)
    chinese = filter(re.compile("[\u3400-\u9fff]").search, labels)
    return {text: labels[text] for text in chinese if len(text.encode()) <= LONGEST}


def fit(labels: dict[str, bool]) -> dict[str, float]:
    """Logistic regression in which both classes count alike."""
    counts = Counter(gram for text in labels for gram in ngrams(text))
    common = sorted(gram for gram, count in counts.items() if count >= LEAST_COUNT)
    columns = {gram: at for at, gram in enumerate(common)}
    cells = [
        (at, columns[g]) for at, text in enumerate(labels) for g in ngrams(text) if g in columns
    ]
    x = csr_array((np.ones(len(cells)), np.array(cells).T), shape=(len(labels), len(columns)))
    truth = np.array(list(labels.values()))
    kinds = truth.astype(int)
    weights = len(labels) / 2 / np.bincount(kinds)[kinds]

    def loss(w: Array) -> tuple[float, Array]:
        odds = x @ w
        value = weights @ (np.logaddexp(0, odds) - truth * odds) + PENALTY * w @ w / 2
        return float(value), x.T @ (weights * (expit(odds) - truth)) + PENALTY * w

    best = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {gram: best[at] for gram, at in columns.items() if abs(best[at]) >= LEAST_WEIGHT}


def main() -> None:
    labels = examples()
    right: Counter[bool] = Counter()
    for fold in range(FOLDS):
        held = dict(list(labels.items())[fold::FOLDS])
        weights = fit({text: lasts for text, lasts in labels.items() if text not in held})
        for text, lasts in held.items():
            right[lasts] += (sum(weights.get(gram, 0) for gram in ngrams(text)) > 0) == lasts
    for lasts, count in Counter(labels.values()).items():
        print(f"{'facts' if lasts else 'chatter'}: {right[lasts]} of {count}", file=sys.stderr)
    entries = " ".join(f"{gram}:{round(10 * weight)}" for gram, weight in fit(labels).items())
    print("//! Written by benchmarks/facts/fit_ngrams.py.\n")
    print("/// Each word or pair of words, and its log-odds in tenths.")
    print('pub(super) const WEIGHTS: &str = "')
    print(textwrap.fill(entries, 90, break_on_hyphens=False) + '";')


if __name__ == "__main__":
    main()
