//! The relation of a later fact to an earlier one.

mod claims;
mod hints;
mod judge;
mod lists;

pub use judge::Evidence;
pub(crate) use lists::leaves_items_unchanged;

use crate::ParsedFact;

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

/// `similarity` is 0 for unrelated facts and 1 for paraphrases, if a model can tell.
pub(crate) fn relate(
    earlier: &ParsedFact,
    later: &ParsedFact,
    similarity: &dyn Fn() -> Option<f32>,
) -> Relation {
    let (old, new) = (&earlier.parse, &later.parse);
    let is_alike = |threshold| similarity().is_some_and(|similarity| similarity >= threshold);
    if earlier.text_hash == later.text_hash || claims::repeats(old, new) {
        Relation::Same
    } else if claims::contradicts(&old.claims, new, earlier.terms_per_word.into())
        || hints::replacement(old, new).is_some_and(is_alike)
    {
        if leaves_items_unchanged(earlier, later) {
            Relation::Unrelated
        } else {
            Relation::Replaces
        }
    } else if hints::paraphrase(old, new).is_some_and(is_alike) {
        Relation::Same
    } else {
        Relation::Unrelated
    }
}
