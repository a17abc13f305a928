//! Finds the messages and facts that answer a query.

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
mod item;
mod lines;
mod query;
mod replies;
mod search;

pub use context::json_block;
pub(crate) use context::timestamped_lines;
pub use hit::{Hit, HitKind, Recalled};
pub(crate) use item::Item;
pub(crate) use lines::one_line;

use facts::{FactView, FoundFact};
pub use query::Query;
use search::{Candidate, Found};

use crate::config::Language;
use crate::features::conversations::Conversations;
use crate::index::Indexes;
use crate::inference::Models;
use crate::model::{Notice, NoticeKind, RecordId, Result, Role};
use crate::storage::Db;

/// How many more to rank than were asked for, when some may fall below `min_relevance`.
const SPARE_HITS: usize = 30;
/// The least relevance of a timestamped line. A chat has room for weaker hits than the context block.
pub(crate) const MIN_LINE_RELEVANCE: f32 = 0.01;
/// How many of the lines may be messages. The rest are left for facts, which a long history would
/// otherwise crowd out.
pub(crate) const LINE_MESSAGES: usize = 10;
/// How many facts, and how many insights, are ranked for the lines.
pub(crate) const LINE_FACTS: usize = 100;

/// Recalled text for a chat.
pub(crate) struct Lines {
    pub text: String,
    pub included: Vec<RecordId>,
    pub notices: Vec<Notice>,
}

/// The one read path.
#[derive(Clone, Copy)]
pub(crate) struct Recall<'a> {
    pub db: &'a Db,
    pub models: &'a Models,
    pub indexes: &'a Indexes,
    pub conversations: Conversations<'a>,
}

impl Recall<'_> {
    pub fn run(&self, query: &Query) -> Result<Recalled> {
        self.db.check_page_size(query.limit)?;
        let query = &self.sanitised(query.clone())?;
        let mut found = self.best(query)?;
        if query.reveal_secrets {
            found.candidates.iter_mut().for_each(Candidate::reveal);
        }
        let (now, profile) = (found.now, found.profile);
        self.blend(query, found, |view, items, notices| {
            let (context, included) = context::block(view, now, &items)?;
            let hits = items.into_iter().map(|item| Hit::new(item, view, profile)).collect();
            Ok(Recalled { hits, context, included, notices })
        })
    }

    /// The best messages and the current facts as timestamped lines, best first.
    pub fn lines(&self, query: &Query, language: Language) -> Result<Lines> {
        let (items, notices) = self.candidates(query.clone(), LINE_MESSAGES, 2 * LINE_FACTS)?;
        let current = items.iter().filter(|item| item.fact().is_none() || !item.is_superseded());
        let (text, included) = timestamped_lines(&query.user, current, language, query.limit);
        Ok(Lines { text, included, notices })
    }

    /// Up to `messages` messages and `facts` facts, in the same order as hits, for a caller that
    /// chooses among them itself. System prompts and tool output are left out.
    pub fn candidates(
        &self,
        query: Query,
        messages: usize,
        facts: usize,
    ) -> Result<(Vec<Item>, Vec<Notice>)> {
        // A fact that quotes a message is placed by that message's rank, so more are ranked than kept.
        let ranked = if messages == 0 { 0 } else { messages.max(facts) };
        let query = self.sanitised(query)?;
        let query =
            &query.role(Role::User).role(Role::Assistant).limit(ranked.saturating_add(facts));
        self.blend(query, self.search(query, Some(ranked), facts)?, |_, mut items, mut notices| {
            let mut places = 0..messages;
            items.retain(|item| item.fact().is_some() || places.next().is_some());
            notices.retain(|notice| notice.kind != NoticeKind::NoMessages);
            Ok((items, notices))
        })
    }

    /// The best messages and the best facts, ranked separately.
    fn best(&self, query: &Query) -> Result<Found> {
        let spare = if query.min_relevance > 0.0 { SPARE_HITS } else { 0 };
        let wanted = query.limit.saturating_add(spare);
        let messages = wanted.max(if query.deep { deep::CANDIDATES } else { 0 });
        // A few more facts, since insights among them may be dropped.
        let mut found = self.search(query, Some(messages), wanted.saturating_add(4))?;
        if query.deep {
            deep::rerank(self, query, &mut found)?;
        }
        if query.wants(HitKind::Fact) {
            // An insight that quotes one fact adds nothing to it, and a stale one misleads.
            found.facts.retain(|FoundFact { fact, is_superseded, .. }| {
                !(fact.is_quoting_insight() && (fact.evidence.len() < 2 || *is_superseded))
            });
        }
        Ok(found)
    }

    fn blend<T>(
        &self,
        query: &Query,
        found: Found,
        finish: impl FnOnce(&FactView<'_>, Vec<Item>, Vec<Notice>) -> Result<T>,
    ) -> Result<T> {
        let cache = found.cached.facts.read();
        let view = FactView { db: self.db, user: &found.user, cache: &cache, query, at: found.at };
        finish(&view, blend::blend(&view, found.candidates, found.facts)?, found.notices)
    }
}
