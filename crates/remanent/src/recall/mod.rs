//! From a question to the messages and facts that answer it.

mod blend;
mod context;
mod deep;

mod excerpt;
mod facts;
#[cfg(feature = "fitting")]
mod fitting;
mod hit;
mod in_cluster;
mod in_memory;

mod query;
mod search;
mod sources;

pub(crate) use context::{date_notes, one_line};
pub(crate) use facts::kind_of;
pub use hit::{Hit, HitKind, Recalled};
pub(crate) use in_cluster::Level;

pub use query::Query;
pub(crate) use search::Found;

use crate::memory::Memory;
use crate::model::Result;

/// How many more to rank than were asked for, when some may fall below `min_relevance`.
const SPARE_HITS: usize = 30;

impl Memory {
    /// The messages, facts and insights that best answer a query, and a block of the relevant ones
    /// for a prompt. A current fact stands above what it has overtaken, which is marked.
    ///
    /// It sees every write that was acknowledged before it, by any process. If there is no model
    /// to be had it goes by keywords, and says so in [`Recalled::notices`].
    pub fn recall(&self, query: &Query) -> Result<Recalled> {
        self.check_page_size(query.limit)?;
        let spare = if query.min_relevance > 0.0 { SPARE_HITS } else { 0 };
        let wanted = query.limit.saturating_add(spare);
        let messages = wanted.max(if query.deep { deep::CANDIDATES } else { 0 });
        // Insights that only quote are among the facts, and may be dropped.
        let mut found = self.search(query, Some(messages), wanted.saturating_add(4))?;
        if query.deep {
            deep::rerank(&self.engine, query, &mut found)?;
        }
        let ledger = found.loaded.facts.read();
        let (store, user, at) = (&*self.engine.store, &found.user, found.at);
        let view = facts::FactView { store, user, ledger: &ledger, query, at };
        let items = blend::blend(&view, found.candidates, found.facts)?;
        let context = context::block(&view, found.now, &items)?;
        let hits = items.into_iter().map(|item| Hit::new(item, &view, found.setting)).collect();
        Ok(Recalled { hits, context, notices: found.notices })
    }
}
