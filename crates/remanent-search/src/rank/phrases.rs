//! A query's bigrams and length, which BM25 ignores.

use remanent_text::terms;

use crate::Index;
use crate::index::{Bigram, Slot, TermHash, TermId};

/// Every candidate is checked for every bigram, and a pasted log has thousands. The last are kept,
/// since a question follows its background.
const MAX_BIGRAMS: usize = 64;
/// A plain question has about this many terms.
const TYPICAL_TERMS: f32 = 4.0;

pub(super) struct QueryPhrases {
    /// The query's distinct bigrams.
    bigrams: Vec<([TermId; 2], Bigram)>,
    /// From -1 for a query of hardly any terms, to 1 for one of many.
    pub specificity: f32,
}

impl QueryPhrases {
    pub fn of(index: &Index, query: &str) -> Self {
        let terms = terms(&index.speakers.named_in(query).without_names);
        let bigram = |pair: &[String]| {
            let ids = [index.keywords.find(&pair[0])?, index.keywords.find(&pair[1])?];
            Some((ids, Bigram::new(TermHash::of(&pair[0]), TermHash::of(&pair[1]))))
        };
        let mut bigrams: Vec<_> =
            terms.windows(2).rev().take(MAX_BIGRAMS).filter_map(bigram).collect();
        bigrams.sort_unstable_by_key(|&(ids, _)| ids);
        bigrams.dedup_by_key(|&mut (ids, _)| ids);
        let specificity =
            ((terms.len() as f32 + 1.0) / (TYPICAL_TERMS + 1.0)).ln().clamp(-1.0, 1.0);
        Self { bigrams, specificity }
    }

    /// How many of the query's bigrams the message has.
    pub fn count_in(&self, index: &Index, slot: Slot) -> usize {
        let details = &index.details[slot as usize];
        let has = |id: &TermId| details.terms.binary_search(id).is_ok();
        let found = |(ids, pair): &&([TermId; 2], Bigram)| {
            details.bigrams.may_contain(*pair) && ids.iter().all(has)
        };
        self.bigrams.iter().filter(found).count()
    }
}
