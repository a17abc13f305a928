"""Fits the ranker's weights: a set for each kind of memory, and an addition for words only."""

import numpy as np
from scipy.optimize import minimize
from signals import FOLDS, KINDS, PLAIN_COLUMNS, Flags, Floats, Table

Bounds = tuple[float | None, float | None]

TOP = 10
TINY = 1e-12
SIZE_PENALTY = 0.3
# The kinds' weights are drawn towards each other, so that a difference must earn its place.
DIFFERENCE_PENALTY = 8.0
# Every other signal has a reason to count in favour, and may not be fitted to count against.
COUNT_AGAINST = {"overlap", "to_listener", "question", "assistant"}
COUNT_EITHER_WAY = {"length"}
DIALOGUES, LONG_REPLIES, NOTES, WORDS_ONLY = range(PLAIN_COLUMNS)
# Where the public sets are unlike real chats, fitting alone would go too far.
LIMITS: dict[tuple[str, int], Bounds] = {
    # Their time stamps are made up, except between people, and their users never just answer.
    **{("said_in_period", kind): (1.2, None) for kind in (LONG_REPLIES, NOTES)},
    **{("tells_of_period", kind): (0.8, None) for kind in (LONG_REPLIES, NOTES)},
    **{("gives_date", kind): (0.3, None) for kind in (LONG_REPLIES, NOTES)},
    ("answers_by_meaning", LONG_REPLIES): (0.15, None),
    # No question in them is answered by an assistant's short turn.
    **{("assistant", kind): (-1.0, 0) for kind in (DIALOGUES, NOTES)},
    # No note in them corrects an earlier one, and none that matters addresses the listener.
    ("words", NOTES): (0.3, None),
    ("words_introduced", NOTES): (0, 0.15),
    ("news", NOTES): (0, 0.3),
    ("news", WORDS_ONLY): (0, 0),
    ("to_listener", NOTES): (-0.4, 0),
    # No note or person's turn in them is very long, so nothing shows what a penalty would bury.
    **{("length", kind): (0, None) for kind in (DIALOGUES, NOTES, WORDS_ONLY)},
}


def scores(table: Table, weights: Floats) -> Floats:
    mixed = table.setting[:, : len(weights)] @ weights
    products = (table.signals @ mixed[:, :, None])[:, :, 0]
    return np.where(table.present, products, np.float32(-1e4))


def recall(table: Table, candidate_scores: Floats) -> Floats:
    """Each question's share of its evidence among the first ten."""
    order = np.argsort(-candidate_scores, axis=1, kind="stable")[:, :TOP]
    found = [len(set(row[row >= 0])) for row in np.take_along_axis(table.evidence, order, axis=1)]
    return np.array(found, np.float32) / table.evidence_count


def loss(table: Table, candidate_scores: Floats, importance: Floats) -> tuple[float, Floats]:
    """How unlikely each piece of evidence is beside the other candidates, and its gradient."""
    odds = np.exp(candidate_scores - candidate_scores.max(axis=1, keepdims=True)) + TINY
    asked, place = np.nonzero(table.evidence >= 0)
    piece = table.evidence[asked, place]
    wanted = np.zeros((len(odds), table.evidence.max() + 1))
    np.add.at(wanted, (asked, piece), odds[asked, place])
    unwanted = np.where(table.evidence < 0, odds, 0)
    total = wanted + unwanted.sum(axis=1, keepdims=True) + TINY
    chance = wanted / total
    share = (wanted > 0) * (importance / table.evidence_count)[:, None]
    pull = share / (chance + TINY) / total
    gradient = unwanted * (pull * chance).sum(axis=1, keepdims=True)
    gradient[asked, place] = -odds[asked, place] * (pull * (1 - chance))[asked, piece]
    return float(-(share * np.log(chance + TINY)).sum()), gradient.astype(np.float32)


def bounds_of(signal: str, column: int) -> Bounds:
    if (signal, column) in LIMITS:
        return LIMITS[signal, column]
    if signal in COUNT_EITHER_WAY:
        return None, None
    return (None, 0) if signal in COUNT_AGAINST else (0, None)


def fit(tables: list[tuple[Table, float]], without_fold: int | None = None) -> Floats:
    """`tables` come with how much each of their questions counts."""
    names = tables[0][0].signal_names
    shape = (PLAIN_COLUMNS, len(names))

    def objective(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape).astype(np.float32)
        differences = np.vstack([weights[:KINDS] - weights[:KINDS].mean(axis=0), weights[KINDS:]])
        gradient = SIZE_PENALTY * weights + DIFFERENCE_PENALTY * differences
        value = float((gradient * weights).sum() / 2)
        for table, importance in tables:
            used: Flags = table.fold != without_fold
            part, by_score = loss(table, scores(table, weights), used * np.float32(importance))
            value += part
            by_signal = (by_score[:, None, :] @ table.signals)[:, 0]
            gradient += table.setting[:, :PLAIN_COLUMNS].T @ by_signal
        return value, gradient.ravel().astype(np.float64)

    bounds = [bounds_of(name, column) for column in range(PLAIN_COLUMNS) for name in names]
    start = np.zeros(shape).ravel()
    found = minimize(
        objective, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-8}
    )
    return np.asarray(np.round(found.x.reshape(shape), 2), np.float32)


def held_out_scores(table: Table, weights_by_fold: list[Floats]) -> Floats:
    """Each question's scores by the weights that never saw its user."""
    result = np.zeros(table.present.shape, np.float32)
    for fold in range(FOLDS):
        result[table.fold == fold] = scores(table, weights_by_fold[fold])[table.fold == fold]
    return result
