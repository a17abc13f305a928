"""Fits the ranker's weights, prints figures cross-validated by user, and can rewrite weights.rs."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import corpus
import numpy as np
import ranking
import relevance
import reranking
from corpus import Corpus
from signals import FOLDS, ROOT, Flags, Floats, Table, build_dumper, dump

HERE = Path(__file__).resolve().parent
WEIGHTS_FILE = ROOT / "crates/remanent-search/src/rank/weights.rs"
MODEL, NO_MODEL = "all-MiniLM-L6-v2", "none"
USERS_ASKED_OFF_TOPIC = 5


@dataclass(frozen=True)
class Source:
    """Gets tables from the library."""

    dumper: Path
    work: Path

    def table(self, of: Corpus, model: str = MODEL, deep: bool = False) -> Table:
        return dump(self.dumper, self.work, of, model, deep)

    def off_topic(self, of: Corpus, questions: Path, model: str) -> Table:
        texts = questions.read_text(encoding="utf-8").splitlines()
        return self.table(corpus.with_questions(of, texts, USERS_ASKED_OFF_TOPIC), model)


def training_tables(source: Source, corpora: list[Corpus]) -> list[tuple[Table, float]]:
    """Each set as it is, and reshaped for the kinds of memory that no set stands for."""
    tables = []
    for whole in corpora:
        table = source.table(whole)
        forms = [(table, 1.0)]
        if corpus.has_speakers(whole):
            forms.append((source.table(corpus.in_bursts(whole)), 0.35))
            forms.append((source.table(corpus.as_companion(whole)), 0.4))
        if corpus.has_assistant(whole):
            forms.append((source.table(corpus.without_assistant(whole)), 0.25))
        if not table.words_only.all():
            forms.append((source.table(whole, NO_MODEL), 0.25))
        # A set with a tenth of the questions has about a third of the say.
        importance = 40 / len(whole.questions) ** 0.5
        tables += [(form, importance * share) for form, share in forms]
    return tables


def fit_ranking(tables: list[tuple[Table, float]]) -> tuple[Floats, list[Floats]]:
    weights = ranking.fit(tables)
    by_fold = [ranking.fit(tables, fold) for fold in range(FOLDS)]
    print(f"{'Recall@10':32} cross-validated   fitted on all")
    for table, _ in tables:
        held_out = ranking.recall(table, ranking.held_out_scores(table, by_fold)).mean()
        fitted = ranking.recall(table, ranking.scores(table, weights)).mean()
        print(f"{table.name:32} {100 * held_out:15.1f} {100 * fitted:15.1f}")
    return weights, by_fold


def fit_relevance(source: Source, corpora: list[Corpus], model: str, weights: Floats) -> Floats:
    """The last corpus is the notes, where every hit but the evidence is known to be irrelevant."""

    def scored(tables: list[Table]) -> list[tuple[Table, Floats]]:
        return [(table, ranking.scores(table, weights)) for table in tables]

    asked = scored([source.table(whole, model) for whole in corpora])
    off = scored([source.off_topic(whole, HERE / "off-topic.txt", model) for whole in corpora])

    def fit(without_fold: int | None) -> Floats:
        def used(table: Table) -> Flags:
            return np.asarray(
                (table.fold != without_fold) & (table.words_only == (model == NO_MODEL))
            )

        positives = [relevance.relevant(t, scores, used(t)) for t, scores in asked]
        negatives = [relevance.irrelevant(t, scores, used(t)) for t, scores in [*off, asked[-1]]]
        return relevance.fit(positives, negatives)

    by_fold = [fit(fold) for fold in range(FOLDS)]

    def held_out(table: Table, scores: Floats) -> float:
        shares = np.array([relevance.has_context(table, scores, fold) for fold in by_fold])
        return 100 * float(shares[table.fold, np.arange(len(table.fold))].mean())

    unseen = scored([source.off_topic(c, HERE.parent / "off-topic.txt", model) for c in corpora])
    print(f"\n{'Context, cross-validated':32} given when asked  empty off topic")
    for on_topic, off_topic in zip(asked, unseen, strict=True):
        print(
            f"{on_topic[0].name:32} {held_out(*on_topic):15.1f} {100 - held_out(*off_topic):15.1f}"
        )
    return fit(None)


def fit_reranking(tables: list[Table], weights: Floats, by_fold: list[Floats]) -> Floats:
    deep_by_fold = [reranking.fit(tables, by_fold[fold], fold) for fold in range(FOLDS)]
    print(f"\n{'Recall@10, cross-validated':32} {'plain':>15} {'deep':>15}")
    for table in tables:
        plain, deep = (
            ranking.recall(table, ranking.held_out_scores(table, folds)).mean()
            for folds in (by_fold, deep_by_fold)
        )
        print(f"{table.name:32} {100 * plain:15.1f} {100 * deep:15.1f}")
    return reranking.fit(tables, weights)


def as_rust(names: list[str], weights: Floats, relevances: list[Floats]) -> str:
    def array(values: Floats) -> str:
        return "[" + ", ".join(f"{value + 0.0:.2f}" for value in values) + "]"

    rows = "".join(f'    ("{n}", {array(row)}),\n' for n, row in zip(names, weights.T, strict=True))
    meaning, words = relevances
    return f"""\
//! The fitted weights. `benchmarks/recall/fit/main.py` writes this file.

#![allow(clippy::approx_constant)]

/// Each signal's weights, in the columns of [`RankingProfile::mix`](super::RankingProfile::mix).
pub(super) const RANKING: [(&str, [f32; {len(weights)}]); {len(names)}] = [
{rows}];

pub(super) const RELEVANCE_BY_MEANING: [f32; {len(meaning)}] = {array(meaning)};
pub(super) const RELEVANCE_BY_WORDS: [f32; {len(words)}] = {array(words)};
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="as `remanent eval` takes them")
    parser.add_argument("--work", type=Path, default=ROOT / "target/fit", help="for the stores")
    parser.add_argument("--write", action="store_true", help="rewrite weights.rs")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    source = Source(build_dumper(), arguments.work)
    corpora = [corpus.load(folder) for folder in arguments.folders]
    notes = corpus.load(HERE.parent / "notes")

    tables = training_tables(source, corpora)
    weights, by_fold = fit_ranking(tables)
    english = [whole for whole in corpora if not source.table(whole).words_only.all()]
    relevances = [
        fit_relevance(source, [*english, notes], MODEL, weights),
        fit_relevance(source, [*corpora, notes], NO_MODEL, weights),
    ]
    weights = fit_reranking([source.table(whole, deep=True) for whole in english], weights, by_fold)
    if arguments.write:
        WEIGHTS_FILE.write_text(as_rust(tables[0][0].signal_names, weights, relevances))


if __name__ == "__main__":
    main()
