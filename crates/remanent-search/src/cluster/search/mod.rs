//! A search, in three steps:
//!
//! 1. The server counts the query's terms, and finds the best matches by words and by meaning.
//! 2. Those are read from the source and ranked roughly.
//! 3. The best of them are joined by their neighbours and their leads, and all are ranked in full.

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

/// Where the documents themselves are kept. It may be ahead of the index.
pub trait Source {
    /// Calls `each` with those of these documents that still exist.
    fn documents(&self, keys: &[Key], each: &mut dyn FnMut(Document<'_>)) -> Result<()>;

    /// Their vectors by the model in use, in the same order. One that lacks them has none.
    fn vectors(&self, keys: &[Key]) -> Result<Vec<Vec<Embedding>>>;

    /// Keys of one conversation, in order: for each of `around`, which is in order too, a stretch
    /// that has at least so many turns on either side of it, where there are so many.
    fn windows(&self, conversation: &str, around: &[(Key, usize)]) -> Result<Vec<Vec<Key>>>;
}

/// One shelf of one user, ready to be searched.
pub struct ClusterSearcher<'a> {
    /// Whose it is.
    pub space: &'a UserSpace<'a>,
    /// What is on the shelf.
    pub stats: &'a IndexStats,
    /// Where its documents are read.
    pub source: &'a dyn Source,
    /// The fingerprint of the model in use.
    pub model: Option<u64>,
    /// Vectors that have been made for documents which have none stored yet.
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

/// Of equals the latest comes first. The server's own order would depend on other users' writes.
pub(super) fn best_first() -> Value {
    json!([{ "_score": { "order": "desc" } }, { "key": { "order": "desc" } }])
}
