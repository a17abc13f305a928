"""Fits the logistic model that turns a hit's closeness into its relevance."""

import numpy as np
from ranking import TOP
from signals import Flags, Floats, Table

PENALTY = 2e-4
NEWTON_STEPS = 25
# Leaving out something that mattered is worse than showing something that did not.
COST_OF_A_MISS = 2.0


def first_hits(table: Table, candidate_scores: Floats, count: int, wanted: Flags) -> Floats:
    """The closeness of those of each question's first hits that are `wanted`."""
    order = np.argsort(-candidate_scores, axis=1)[:, :count]
    chosen = np.take_along_axis(table.present & wanted, order, axis=1)
    closeness: Floats = np.take_along_axis(table.closeness, order[:, :, None], axis=1)[chosen]
    return closeness


def relevant(table: Table, candidate_scores: Floats, questions: Flags) -> Floats:
    wanted = (table.evidence >= 0) & questions[:, None]
    return first_hits(table, candidate_scores, TOP, wanted)


def irrelevant(table: Table, candidate_scores: Floats, questions: Flags) -> Floats:
    """Only for questions whose other hits are known to have no bearing on them."""
    wanted = (table.evidence < 0) & questions[:, None]
    return first_hits(table, candidate_scores, 3, wanted)


def fit(positives: list[Floats], negatives: list[Floats]) -> Floats:
    """Each array counts the same within its class, whatever its length."""
    values = np.vstack(positives + negatives).astype(np.float64)
    labels = np.arange(len(values)) < sum(map(len, positives))
    importance = np.concatenate(
        [
            np.full(len(group), cost / len(groups) / max(len(group), 1))
            for groups, cost in [(positives, COST_OF_A_MISS), (negatives, 1.0)]
            for group in groups
        ]
    )
    weights = np.zeros(values.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-values @ weights))
        gradient = values.T @ (importance * (chance - labels)) + PENALTY * weights
        curvature = (values.T * (importance * chance * (1 - chance))) @ values
        weights -= np.linalg.solve(curvature + PENALTY * np.eye(len(weights)), gradient)
    return np.round(weights, 2).astype(np.float32)


def has_context(table: Table, candidate_scores: Floats, weights: Floats) -> Floats:
    """For each question, 1 if any of its first ten hits is relevant enough for the context."""
    order = np.argsort(-candidate_scores, axis=1)[:, :TOP]
    passes = table.present & (table.closeness @ weights >= 0)
    return np.asarray(np.take_along_axis(passes, order, axis=1).any(axis=1), np.float32)
