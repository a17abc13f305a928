//! From a question to the messages that answer it.

mod context;
mod deep;
mod documents;
mod excerpt;
#[cfg(feature = "fitting")]
mod fitting;
mod hit;
mod indexes;
mod query;
mod search;
mod user_index;

pub use hit::{Hit, HitKind, Recalled};
pub(crate) use indexes::Indexes;
pub use query::{MessageId, Query};

use crate::{Memory, Result};

/// How many more to rank than were asked for, when some may fall below `min_relevance`.
const SPARE_HITS: usize = 30;

impl Memory {
    /// The messages that best answer a query, and a block of the relevant ones for a prompt.
    ///
    /// It sees every write that was acknowledged before it, by any process. If there is no model
    /// to be had it goes by keywords, and says so in [`Recalled::notices`].
    pub fn recall(&self, query: &Query) -> Result<Recalled> {
        let spare = if query.min_relevance > 0.0 { SPARE_HITS } else { 0 };
        let wanted =
            query.limit.saturating_add(spare).max(if query.deep { deep::CANDIDATES } else { 0 });
        let mut found = self.search(query, Some(wanted))?;
        if query.deep {
            deep::rerank(&self.engine, query, &mut found)?;
        }
        found.candidates.retain(|candidate| candidate.relevance() >= query.min_relevance);
        found.candidates.truncate(query.limit);
        let context = context::block(&self.engine, query, &found)?;
        let explain = query.explain.then_some(found.setting);
        let hits =
            found.candidates.into_iter().map(|candidate| Hit::new(candidate, explain)).collect();
        Ok(Recalled { hits, context, notices: found.notices })
    }
}
