"""Fits how much the cross-encoder's score counts beside the ranker's."""

import numpy as np
from ranking import loss
from signals import Floats, Table

CHOICES = np.arange(0.0, 1.5, 0.05)


def combined(table: Table, candidate_scores: Floats, weight: float) -> Floats:
    """Only the candidates that the cross-encoder read can be among the first."""
    read = ~np.isnan(table.reranker)
    scores = candidate_scores + weight * np.nan_to_num(table.reranker)
    return np.where(read, scores, -1e4).astype(np.float32)


def fit(tables: list[tuple[Table, Floats]], without_fold: int | None = None) -> float:
    """`tables` come with the ranker's scores. Each table counts the same."""

    def badness(weight: float) -> float:
        total = 0.0
        for table, scores in tables:
            importance = ((table.fold != without_fold) / len(table.fold)).astype(np.float32)
            total += loss(table, combined(table, scores, weight), importance)[0]
        return total

    return round(float(min(CHOICES, key=badness)), 2)
