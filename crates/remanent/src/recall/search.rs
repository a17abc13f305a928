//! Runs a query on the user's index, and fetches the messages that it finds.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::RwLockWriteGuard;
use remanent_search::{Ranked, Setting};
use remanent_store::{Head, Partition};

use super::excerpt::Excerpts;
use super::facts::{FactView, FoundFact};
use super::{HitKind, Loaded, Query, documents};
use crate::embedding::Model;
use crate::engine::Engine;
use crate::facts::Moment;
use crate::layout::{self, FactKey, MessageKey};
use crate::message::quoted;
use crate::{Error, Memory, Message, Notice, NoticeKind, Result, Time};

pub(crate) struct Found {
    pub user: Partition,
    pub loaded: Arc<Loaded>,
    pub now: Time,
    pub at: Moment,
    /// Best first, as are the facts.
    pub candidates: Vec<Candidate>,
    pub facts: Vec<FoundFact>,
    pub setting: Setting,
    pub notices: Vec<Notice>,
}

pub(crate) struct Candidate {
    pub ranked: Ranked,
    pub message: Message,
    /// The bytes of the text that match best: all of a short one.
    pub passage: Range<usize>,
    /// A fact of that passage's that no longer holds, and since when.
    pub overtaken: Option<(FactKey, Time)>,
}

impl Candidate {
    pub fn relevance(&self) -> f32 {
        self.ranked.closeness.relevance()
    }
}

impl Memory {
    /// The best messages and facts for the query, each by the ranker alone. With no limit on
    /// messages, all that it weighed.
    pub(crate) fn search(
        &self,
        query: &Query,
        messages: Option<usize>,
        facts: usize,
    ) -> Result<Found> {
        let (engine, user) = (&*self.engine, self.partition(&query.user)?);
        engine.expire(&user)?;
        self.check_query(query)?;
        let store = &*engine.store;
        let now = query.now.or(query.as_of).unwrap_or_else(|| engine.now());
        let (subject, periods) = documents::subject_and_periods(&query.text, now);
        let mut search = remanent_search::Query {
            text: &subject,
            periods,
            vector: None,
            filter: documents::filter(store, &user, query)?,
            limit: messages.unwrap_or(query.limit),
            all_candidates: messages.is_none(),
            stand_alone: false,
        };

        let mut notices = Vec::new();
        let head = store.head(&user)?;
        let loaded = engine.loaded(&user, head);
        match level(engine, &user, head, &loaded)? {
            None => notices.push(Notice::new(
                NoticeKind::NoMessages,
                format!("user {} has no messages", quoted(&query.user)),
            )),
            Some(Err(cause)) => notices.push(Notice::keywords_only(cause)),
            Some(Ok(model)) => {
                let index = loaded.messages.read();
                notices.extend(index.vector_notice(model));
                let text = index.index.text_to_embed(&subject);
                drop(index);
                match model.knows(&query.text).then(|| model.embed_query(&text)).transpose() {
                    Ok(vector) => search.vector = vector,
                    Err(cause) => notices.push(Notice::keywords_only(cause)),
                }
            }
        }
        notices.extend(Notice::damaged(loaded.messages.read().damaged.len()));
        let ranking = match query.wants(HitKind::Message) && search.limit > 0 {
            true => loaded.messages.read().index.search(&search),
            false => remanent_search::Index::default().search(&search),
        };

        let keys: Vec<MessageKey> = ranking.hits.iter().map(|hit| hit.key.into()).collect();
        let stored = layout::read_messages(store, &user, &keys)?;
        let excerpts = Excerpts::new(&query.text);
        let candidates = ranking.hits.into_iter().zip(stored).filter_map(|(ranked, message)| {
            let message =
                message.filter(|message| documents::still_matches(&search.filter, message))?;
            let passage = excerpts.choose(&message.text, ranked.passage.clone());
            Some(Candidate { ranked, message, passage, overtaken: None })
        });
        let mut candidates: Vec<_> = candidates.collect();

        let (ledger, at) = (loaded.facts.read(), Moment::new(now, query.as_of));
        let view = FactView { store, user: &user, ledger: &ledger, query, at };
        candidates.iter_mut().for_each(|candidate| candidate.overtaken = view.overtaken(candidate));
        let facts = view.search(search, facts)?;
        drop(ledger);
        Ok(Found { user, loaded, now, at, candidates, facts, setting: ranking.setting, notices })
    }

    fn check_query(&self, query: &Query) -> Result<()> {
        let limits = &self.engine.options.limits;
        let fault = if query.text.trim().is_empty() {
            "`query` is empty".into()
        } else if query.text.len() > limits.query_bytes {
            format!(
                "`query` is {} bytes, over the limit of {} (query_bytes)",
                query.text.len(),
                limits.query_bytes
            )
        } else if !(0.0..=1.0).contains(&query.min_relevance) {
            format!("`min_relevance` is {}, and must be from 0 to 1", query.min_relevance)
        } else {
            return Ok(());
        };
        Err(Error::invalid(fault))
    }
}

/// Brings the indexes level with the store. The model is `None` when there is nothing to use it on.
fn level<'a>(
    engine: &'a Engine,
    user: &Partition,
    head: Head,
    loaded: &Loaded,
) -> Result<Option<Result<&'a Model>>> {
    let store = &*engine.store;
    let is_cold = !engine.models.embedder_is_loaded() && !engine.is_without_model();
    if is_cold && !loaded.messages.read().is_level(head, None) {
        // A cold start has slow parts that can run side by side.
        std::thread::scope(|scope| {
            let beside = || {
                let model = engine.model()?;
                engine.level_facts(user, head, loaded, Some(model))?;
                model.calibration()
            };
            let _ = std::thread::Builder::new().spawn_scoped(scope, beside);
            loaded.messages.write().catch_up(store, user)
        })?;
    }
    let model = (head.epoch != 0).then(|| engine.model());
    let usable = model.clone().and_then(Result::ok);
    let mut messages = loaded.messages.read();
    if !messages.is_level(head, usable) {
        drop(messages);
        let mut behind = loaded.messages.write();
        behind.catch_up(store, user)?;
        if let Some(model) = usable {
            behind.use_model(engine, user, model)?;
        }
        messages = RwLockWriteGuard::downgrade(behind);
    }
    loaded.message_bytes.store(messages.index.bytes(), Ordering::Relaxed);
    let has_messages = !messages.index.is_empty();
    drop(messages);
    engine.level_facts(user, head, loaded, usable)?;
    Ok(model.filter(|_| has_messages || !loaded.facts.read().index.is_empty()))
}
