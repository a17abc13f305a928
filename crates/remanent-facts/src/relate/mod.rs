//! The relation of a later fact to an earlier one.

pub(crate) mod claims;
mod lists;
mod proposal;

pub use lists::leaves_items_unchanged;
pub(crate) use proposal::SAME_SUBJECT;
use remanent_models::AdaptedEncoder;

use crate::{ParsedFact, english};
use proposal::Proposal;

/// How many of one fact's possible repeats and changes the pair classifier sees.
const MOST_CLASSIFIED: usize = 6;

/// The relation of a later fact to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Both remain true.
    Unrelated,
    /// The later one says nothing that the earlier one does not.
    Same,
    /// The earlier one is no longer true.
    Replaces,
}

/// Labelled facts are related only if a [`Proposal`] and the classifier agree. Other facts, and all
/// when there is no classifier, are left to the rules on their claims.
pub(crate) fn relate<'a>(
    pairs: &[(&ParsedFact, &ParsedFact)],
    classifier: impl FnOnce() -> Option<&'a AdaptedEncoder>,
) -> Vec<Relation> {
    let mut relations: Vec<_> = pairs.iter().map(|(old, new)| by_rules(old, new)).collect();
    // Fewer words need not be a repeat: "Virginia" is not "West Virginia".
    let is_repeat = |at: usize, (old, new): (&ParsedFact, &ParsedFact)| {
        relations[at] == Relation::Same && old.parse.terms.is_within(&new.parse.terms)
    };
    let undecided = (0..pairs.len()).filter(|&at| !is_repeat(at, pairs[at]));
    let mut proposals: Vec<_> = undecided
        .filter_map(|at| Some((at, Proposal::new(pairs[at].0, pairs[at].1, pairs.len())?)))
        .collect();
    proposals.sort_by(|a, b| b.1.rank.total_cmp(&a.1.rank));
    let texts = proposals.iter().take(MOST_CLASSIFIED).map(|&(at, _)| pairs[at]);
    let texts: Vec<_> = texts.map(|(earlier, later)| [&*earlier.text, &*later.text]).collect();
    let classifier = texts.first().and_then(|_| classifier());
    if let Some(verdicts) = classifier.and_then(|it| english::classify(it, &texts).ok()) {
        proposals.iter().for_each(|&(at, _)| relations[at] = Relation::Unrelated);
        for ((at, proposal), probabilities) in proposals.iter().zip(verdicts) {
            relations[*at] = proposal.decide(probabilities);
        }
    }
    for (relation, (earlier, later)) in relations.iter_mut().zip(pairs) {
        if *relation == Relation::Replaces && leaves_items_unchanged(earlier, later) {
            *relation = Relation::Unrelated;
        }
    }
    relations
}

fn by_rules(earlier: &ParsedFact, later: &ParsedFact) -> Relation {
    let (old, new) = (&earlier.parse, &later.parse);
    if earlier.text_hash == later.text_hash || claims::repeats(old, new) {
        Relation::Same
    } else if claims::contradicts(&old.claims, new, earlier.terms_per_word()) {
        Relation::Replaces
    } else {
        Relation::Unrelated
    }
}
