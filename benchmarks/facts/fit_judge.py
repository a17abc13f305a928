"""Fits the judge of Chinese repeats and changes, and prints `src/chinese/judge/weights.rs`.

It reads the output of the example `pair_evidence`. Cross-validated scores go to standard error,
and with `--misses` so do the pairs that it gets wrong.
"""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Array = NDArray[np.float64]
Json = dict[str, Any]

FOLDS = 5
PENALTY = 0.7
# The rules are tuned on the development pairs, and the judge only sees what the rules leave.
TUNED_WEIGHT = 0.4
STRANGER_WEIGHT = 0.25
MIN_PROBABILITY = {"replaces": 0.75, "same": 0.6}
# Outside the overlap, these also tell whether two facts have one subject.
OF_SUBJECT = {"new person", "lost person", "new contrast", "other contrast", "other owner"}


def measures(case: Json) -> list[tuple[str, float]]:
    return [("bias", 1.0), *case["stance"], *case["overlap"]]


def matrix(cases: list[Json]) -> Array:
    return np.array([[value for _, value in measures(case)] for case in cases], dtype=np.float64)


def is_tuned(pair: Json) -> bool:
    return "development" in pair["file"]


def fit(pairs: list[Json], relation: str) -> Array:
    """The weights of both gates. A pair has the relation if any two of its statements do."""
    bags: list[tuple[list[Json], bool, float]] = []
    for pair in pairs:
        weight = TUNED_WEIGHT if is_tuned(pair) else 1
        bags.append((pair["cases"], pair["expect"] == relation, weight))
        strangers = [case for case in pair["strangers"] if case["rules"] == "Unrelated"]
        bags += [([case], False, weight * STRANGER_WEIGHT) for case in strangers]
    bags = [bag for bag in bags if bag[0]]
    first = bags[0][0][0]
    x = matrix([case for cases, _, _ in bags for case in cases])
    bag_of = np.repeat(np.arange(len(bags)), [len(cases) for cases, _, _ in bags])
    truth, weights = np.array([bag[1] for bag in bags]), np.array([bag[2] for bag in bags])
    overlap = {"bias", *OF_SUBJECT, *(name for name, _ in first["overlap"])}
    is_free = np.array([[name in overlap, True] for name, _ in measures(first)])
    penalty = np.full(is_free.shape, PENALTY)
    # The second gate leans on the overlap only where it must.
    penalty[1 + len(first["stance"]) :, 1] *= 4
    penalty[0] = 0.01

    def loss(flat: Array) -> tuple[float, Array]:
        w = flat.reshape(is_free.shape)
        gates = expit(x @ w)
        chance = np.clip(gates.prod(axis=1), 1e-9, 1 - 1e-9)
        log_none = np.bincount(bag_of, np.log1p(-chance))
        some = -np.expm1(log_none)
        value = -weights @ np.where(truth, np.log(some), log_none) + (penalty * w * w).sum() / 2
        pull = (weights * np.where(truth, (some - 1) / some, 1))[bag_of] * chance / (1 - chance)
        slope = x.T @ (pull[:, None] * (1 - gates)) + penalty * w
        return float(value), (slope * is_free).ravel()

    best = minimize(loss, np.zeros(is_free.size), jac=True, method="L-BFGS-B", tol=1e-6)
    return np.asarray(best.x, dtype=np.float64).reshape(is_free.shape)


def chance(pair: Json, relation: str, weights: Array) -> float:
    cases = [case for case in pair["cases"] if case["may"][relation]]
    if not cases:
        return 0.0
    odds = matrix(cases) @ weights
    return float(expit(odds).prod(axis=1).max())


def outcome(pair: Json, chances: dict[str, float], least: dict[str, float]) -> str:
    first, second = pair["statements"]
    found = [case["rules"].lower() for case in pair["cases"] if case["rules"] != "Unrelated"]
    found += [relation for relation in least if chances[relation] >= least[relation]]
    if not found:
        return "both" if first else "lost" if second else "none"
    return "split" if found[0] == "same" and len(first + second) > 2 else str(found[0])


def cross_validate(pairs: list[Json]) -> None:
    scored: list[tuple[Json, dict[str, float]]] = []
    for fold in range(FOLDS):
        rest = [pair for at, pair in enumerate(pairs) if at % FOLDS != fold]
        fitted = {relation: fit(rest, relation) for relation in MIN_PROBABILITY}
        for pair in pairs[fold::FOLDS]:
            scored.append((pair, {r: chance(pair, r, w) for r, w in fitted.items()}))
    print("right / wrongly superseded / wrongly merged", file=sys.stderr)
    for file in dict.fromkeys(pair["file"] for pair, _ in scored):
        own = [(pair, chances) for pair, chances in scored if pair["file"] == file]
        line = f"  {file.split('/')[-1]:28} of {len(own)}"
        for name, margin in (("rules", 1), ("+0.1", 0.1), ("chosen", 0), ("-0.1", -0.1)):
            least = {relation: value + margin for relation, value in MIN_PROBABILITY.items()}
            ends = [(p["expect"], outcome(p, c, least)) for p, c in own]
            wrong = [got for expect, got in ends if expect != got]
            tally = f"{len(own) - len(wrong)}/{wrong.count('replaces')}/{wrong.count('same')}"
            line += f"  {name}: {tally}"
        print(line, file=sys.stderr)
    for pair, chances in scored if "--misses" in sys.argv else []:
        if (got := outcome(pair, chances, MIN_PROBABILITY)) != pair["expect"]:
            odds = " ".join(f"{value:.2f}" for value in chances.values())
            details = (
                pair["file"],
                pair["expect"],
                got,
                odds,
                pair["messages"],
                pair["statements"],
            )
            print(*details, sep="\t", file=sys.stderr)


def write(pairs: list[Json]) -> None:
    first = next(case for pair in pairs for case in pair["cases"])
    print("\n#[rustfmt::skip]\npub(super) static JUDGE: Judge = Judge {")
    for relation, least in MIN_PROBABILITY.items():
        print(f"    {relation}: RelationModel {{\n        min_probability: {least},")
        for gate, weights in zip(("subject", "relation"), fit(pairs, relation).T, strict=True):
            print(f"        {gate}: LogisticModel {{\n            bias: {weights[0]:.1f},")
            parts = np.split(weights[1:], [len(first["stance"])])
            for name, part in zip(("stance", "overlap"), parts, strict=True):
                print(f"            {name}: [")
                for row in np.split(part, range(13, len(part), 13)):
                    print(" " * 16 + " ".join(f"{weight:.1f}," for weight in row))
                print("            ],")
            print("        },")
        print("    },")
    print("};")


def main() -> None:
    pairs = [json.loads(line) for line in sys.stdin]
    print("//! Written by benchmarks/facts/fit_judge.py.\n")
    print("use super::{Judge, LogisticModel, RelationModel};")
    cross_validate(pairs)
    write(pairs)


if __name__ == "__main__":
    main()
