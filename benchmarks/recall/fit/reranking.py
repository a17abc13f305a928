"""Fits what deep recall adds to the weights, for dialogues and for long replies."""

import numpy as np
from ranking import loss, scores
from scipy.optimize import minimize
from signals import PLAIN_COLUMNS, Floats, Table

DEEP_SIGNALS = {"distinct", "reranker", "reranker_in_exchange"}
# The other signals' weights are fitted already. They give way together, and each only a little.
PENALTY, DEEP_PENALTY = 20.0, 2.0


def fit_column(table: Table, plain: Floats, kind: int, without_fold: int | None) -> Floats:
    is_deep = np.array([name in DEEP_SIGNALS for name in table.signal_names])
    penalties = np.where(is_deep, DEEP_PENALTY, PENALTY)
    before = scores(table, plain)
    importance = (table.fold != without_fold) * table.setting[:, PLAIN_COLUMNS + kind]

    def column(values: Floats) -> Floats:
        return np.asarray(values[:-1] - values[-1] * plain[kind], np.float32)

    def objective(values: Floats) -> tuple[float, Floats]:
        value, by_score = loss(table, before + table.signals @ column(values), importance)
        gradient = np.einsum("qc,qcs->s", by_score, table.signals)
        penalty = penalties * values[:-1]
        value += float(penalty @ values[:-1]) / 2
        return value, np.append(gradient + penalty, -gradient @ plain[kind])

    bounds = [(0 if deep else None, None) for deep in is_deep] + [(0, 1)]
    found = minimize(objective, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B")
    return np.round(column(found.x), 2)


def fit(tables: list[Table], plain: Floats, without_fold: int | None = None) -> Floats:
    """`plain` with the two deep columns, each fitted on the table with most of its kind."""
    columns = []
    for kind in range(2):
        best = int(np.argmax([table.setting[:, PLAIN_COLUMNS + kind].sum() for table in tables]))
        columns.append(fit_column(tables[best], plain, kind, without_fold))
    return np.vstack([plain, *columns])
