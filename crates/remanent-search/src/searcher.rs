//! What recall asks of a search engine.

use crate::{Index, Query, Ranking, Result};

/// One user's messages or facts, in the built-in [`Index`] or in a [cluster](crate::cluster::ClusterSearcher).
pub trait Searcher {
    /// The query as the wanted message's speaker would put it: "Ana's dog" becomes "my dog".
    fn text_to_embed(&self, query: &str) -> String;

    /// The documents that best answer `query`.
    fn search(&self, query: &Query<'_>) -> Result<Ranking>;
}

impl Searcher for Index {
    fn text_to_embed(&self, query: &str) -> String {
        self.text_to_embed(query)
    }

    fn search(&self, query: &Query<'_>) -> Result<Ranking> {
        Ok(self.search(query))
    }
}
