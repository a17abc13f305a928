//! The order and number of a query's terms, which BM25 ignores.

use remanent_text::terms;

use crate::Index;
use crate::index::{Pair, Slot, TermHash, TermId};

/// Each candidate is checked for each, and a pasted log has thousands. The last are kept, since a
/// question follows its background.
const MAX_PHRASES: usize = 64;
/// A plain question has about this many terms.
const USUAL_TERMS: f32 = 4.0;

pub(super) struct Wording {
    /// The terms that follow each other in the query, each pair once.
    phrases: Vec<([TermId; 2], Pair)>,
    /// From -1 for a query of hardly any terms, to 1 for one of many.
    pub detail: f32,
}

impl Wording {
    pub fn of(index: &Index, query: &str) -> Self {
        let terms = terms(&index.speakers.named_in(query).without_names);
        let phrase = |pair: &[String]| {
            let ids = [index.keywords.find(&pair[0])?, index.keywords.find(&pair[1])?];
            Some((ids, Pair::new(TermHash::of(&pair[0]), TermHash::of(&pair[1]))))
        };
        let mut phrases: Vec<_> =
            terms.windows(2).rev().take(MAX_PHRASES).filter_map(phrase).collect();
        phrases.sort_unstable_by_key(|&(ids, _)| ids);
        phrases.dedup_by_key(|&mut (ids, _)| ids);
        let detail = ((terms.len() as f32 + 1.0) / (USUAL_TERMS + 1.0)).ln().clamp(-1.0, 1.0);
        Self { phrases, detail }
    }

    /// How many of the query's pairs of terms the message has, side by side and in order.
    pub fn phrases_in(&self, index: &Index, slot: Slot) -> usize {
        let details = &index.details[slot as usize];
        let has = |id: &TermId| details.terms.binary_search(id).is_ok();
        let found = |(ids, pair): &&([TermId; 2], Pair)| {
            details.pairs.may_have(*pair) && ids.iter().all(has)
        };
        self.phrases.iter().filter(found).count()
    }
}
