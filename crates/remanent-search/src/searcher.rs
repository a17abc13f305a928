//! The interface between recall and an index.

use crate::{Index, Query, Ranking, Result};

/// One user's messages or facts, in the built-in [`Index`] or in a [cluster](crate::cluster::ClusterSearcher).
pub trait Searcher {
    /// Rewrites speakers' names in the first person, as they would write: "Ana's dog" becomes "my
    /// dog".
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
