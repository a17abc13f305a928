//! A search, in three steps:
//!
//! 1. The server counts the query terms' document frequencies, and finds the best keyword and
//!    vector matches.
//! 2. Those documents are read from the source, and get first-stage scores.
//! 3. The neighbours and expansion hits of the best are added, and all are ranked in full.

mod candidates;
mod partial_index;
mod stats;
mod terms;

use serde_json::{Value, json};

use self::partial_index::PartialIndex;
pub use self::stats::IndexStats;
use super::{DocumentKind, UserSpace};
use crate::rank::scan::Scan;
use crate::{Document, Embedding, Key, Query, Ranking, Result, Searcher};

/// The store that holds the documents. It may be ahead of the index.
pub trait Source {
    /// Calls `each` with those of these documents that still exist.
    fn documents(&self, keys: &[Key], each: &mut dyn FnMut(Document<'_>)) -> Result<()>;

    /// Returns each key's vectors from the model in use, in order. Missing vectors give an empty
    /// list.
    fn vectors(&self, keys: &[Key]) -> Result<Vec<Vec<Embedding>>>;

    /// For each `(key, radius)` of `around`, which is sorted, returns consecutive keys of the
    /// conversation: at least `radius` on either side of `key`, as far as they exist.
    fn windows(&self, conversation: &str, around: &[(Key, usize)]) -> Result<Vec<Vec<Key>>>;
}

/// Searches one user's messages or facts in a cluster.
pub struct ClusterSearcher<'a> {
    /// The user's part of the index.
    pub space: &'a UserSpace<'a>,
    /// The statistics of the documents, which also select their kind.
    pub stats: &'a IndexStats,
    /// Where the documents are read from.
    pub source: &'a dyn Source,
    /// The fingerprint of the model in use.
    pub model: Option<u64>,
    /// Vectors computed in memory, for documents that have none stored yet.
    pub recent: &'a [(Key, Vec<Embedding>)],
}

impl Searcher for ClusterSearcher<'_> {
    fn text_to_embed(&self, query: &str) -> String {
        self.stats.speakers().named_in(query).in_first_person
    }

    fn search(&self, query: &Query<'_>) -> Result<Ranking> {
        let mut partial = PartialIndex::new(self, query)?;
        let terms = self.query_terms(query.text)?;
        partial.conversation_scores = terms.conversation_scores(self.stats);
        let found = self.candidates(query, &terms, &partial.index)?;
        partial.doc_freqs = terms.doc_freqs();
        partial.add(&found)?;

        let seeds = Scan::new(&partial.index, query).seeds;
        let expansion_terms = self.count_terms(partial.expansion_terms(&seeds), false)?;
        let expansion_hits = self.expansion_hits(query, &expansion_terms)?;
        partial.doc_freqs.extend(expansion_terms.doc_freqs());
        partial.add(&expansion_hits)?;
        partial.add_neighbours(&seeds, &expansion_hits, query.stand_alone)?;
        Ok(partial.index.search(query))
    }
}

impl ClusterSearcher<'_> {
    fn kind(&self) -> DocumentKind {
        self.stats.kind
    }

    fn searches(&self, bodies: &[Value]) -> Result<Vec<Value>> {
        self.space.index.searches(&self.space.digests.owner, bodies)
    }
}

/// Sorts by score, then newest first. The server's own tie-break would depend on other users'
/// writes.
pub(super) fn best_first() -> Value {
    json!([{ "_score": { "order": "desc" } }, { "key": { "order": "desc" } }])
}
