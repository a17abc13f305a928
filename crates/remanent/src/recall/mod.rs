//! From a question to the messages and facts that answer it.

mod blend;
mod context;
mod deep;

mod excerpt;
mod facts;
mod filter;
#[cfg(feature = "fitting")]
mod fitting;
mod hit;
mod in_cluster;
mod in_memory;

mod query;
mod search;

pub(crate) use context::{date_notes, one_line};

pub use hit::{Hit, HitKind, Recalled};

pub use query::Query;
pub(crate) use search::Found;

use crate::index::Indexes;
use crate::inference::Models;
use crate::model::Result;
use crate::storage::Db;

/// How many more to rank than were asked for, when some may fall below `min_relevance`.
const SPARE_HITS: usize = 30;

/// The one read path.
#[derive(Clone, Copy)]
pub(crate) struct Recall<'a> {
    pub db: &'a Db,
    pub models: &'a Models,
    pub indexes: &'a Indexes,
}

impl Recall<'_> {
    pub fn run(&self, query: &Query) -> Result<Recalled> {
        self.db.check_page_size(query.limit)?;
        let spare = if query.min_relevance > 0.0 { SPARE_HITS } else { 0 };
        let wanted = query.limit.saturating_add(spare);
        let messages = wanted.max(if query.deep { deep::CANDIDATES } else { 0 });
        // Insights that only quote are among the facts, and may be dropped.
        let mut found = self.search(query, Some(messages), wanted.saturating_add(4))?;
        if query.deep {
            deep::rerank(self, query, &mut found)?;
        }
        let ledger = found.loaded.facts.read();
        let (db, user, at) = (self.db, &found.user, found.at);
        let view = facts::FactView { db, user, ledger: &ledger, query, at };
        let items = blend::blend(&view, found.candidates, found.facts)?;
        let context = context::block(&view, found.now, &items)?;
        let hits = items.into_iter().map(|item| Hit::new(item, &view, found.setting)).collect();
        Ok(Recalled { hits, context, notices: found.notices })
    }
}
