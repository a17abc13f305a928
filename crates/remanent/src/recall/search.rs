//! Runs a query on the user's index, and fetches the messages that it finds.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use remanent_search::{Ranked, Setting};
use remanent_store::{Head, Partition};
use remanent_text::is_mostly_latin;

use super::excerpt::Excerpts;
use super::user_index::UserIndex;
use super::{Query, documents};
use crate::embedding::Model;
use crate::engine::Engine;
use crate::layout::{self, MessageKey};
use crate::message::quoted;
use crate::{Error, Memory, Message, Notice, NoticeKind, Result, Time};

pub(super) struct Found {
    pub user: Partition,
    pub index: Arc<RwLock<UserIndex>>,
    pub now: Time,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub setting: Setting,
    pub notices: Vec<Notice>,
}

pub(super) struct Candidate {
    pub ranked: Ranked,
    pub message: Message,
    /// The bytes of the text that match best: all of a short one.
    pub passage: Range<usize>,
}

impl Candidate {
    pub fn relevance(&self) -> f32 {
        self.ranked.closeness.relevance()
    }
}

impl Memory {
    /// The best `limit` messages for the query, by the ranker alone. With no limit, all that it weighed.
    pub(super) fn search(&self, query: &Query, limit: Option<usize>) -> Result<Found> {
        let (engine, user) = (&*self.engine, self.partition(&query.user)?);
        self.check_query(query)?;
        let now = query.now.or(query.as_of).unwrap_or_else(|| engine.now());
        let (subject, periods) = documents::subject_and_periods(&query.text, now);
        let mut search = remanent_search::Query {
            text: &subject,
            periods,
            vector: None,
            filter: documents::filter(&*engine.store, &user, query)?,
            limit: limit.unwrap_or(query.limit),
            all_candidates: limit.is_none(),
        };

        let mut notices = Vec::new();
        let head = engine.store.head(&user)?;
        let shared = if head.epoch == 0 {
            // Another process may have erased the user, of whom not even the id may stay.
            engine.indexes.evict(&user);
            Default::default()
        } else {
            engine.indexes.get(&user)
        };
        let (loaded, model) = level(engine, &user, head, &shared)?;
        match model {
            None => notices.push(Notice::new(
                NoticeKind::NoMessages,
                format!("user {} has no messages", quoted(&query.user)),
            )),
            Some(Err(cause)) => notices.push(Notice::keywords_only(cause)),
            Some(Ok(model)) => {
                notices.extend(loaded.vector_notice(model));
                // An English model's vector for Chinese is noise that would drown the keywords.
                if model.info().multilingual || is_mostly_latin(&query.text) {
                    search.vector = Some(model.embed_query(&loaded.index.text_to_embed(&subject))?);
                }
            }
        }
        let ranking = loaded.index.search(&search);
        drop(loaded);

        let keys: Vec<MessageKey> = ranking.hits.iter().map(|hit| hit.key.into()).collect();
        let messages = layout::read_messages(&*engine.store, &user, &keys)?;
        let excerpts = Excerpts::new(&query.text);
        let candidates = ranking.hits.into_iter().zip(messages).filter_map(|(ranked, message)| {
            let message =
                message.filter(|message| documents::still_matches(&search.filter, message))?;
            let passage = excerpts.choose(&message.text, ranked.passage.clone());
            Some(Candidate { ranked, message, passage })
        });
        Ok(Found {
            candidates: candidates.collect(),
            user,
            index: shared,
            now,
            setting: ranking.setting,
            notices,
        })
    }

    fn check_query(&self, query: &Query) -> Result<()> {
        let limits = &self.engine.options.limits;
        self.check_page_size(query.limit)?;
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

/// Brings the index level with the store. The model is `None` when there is nothing to use it on.
fn level<'a>(
    engine: &'a Engine,
    user: &Partition,
    head: Head,
    shared: &'a RwLock<UserIndex>,
) -> Result<(RwLockReadGuard<'a, UserIndex>, Option<Result<&'a Model>>)> {
    let store = &*engine.store;
    let is_cold = !engine.models.embedder_is_loaded() && !engine.is_without_model();
    if is_cold && !shared.read().is_level(head, None) {
        // A cold start has two slow parts, which can run side by side.
        std::thread::scope(|scope| {
            let _ =
                std::thread::Builder::new().spawn_scoped(scope, || engine.model()?.calibration());
            shared.write().catch_up(store, user)
        })?;
    }
    let model = (head.epoch != 0).then(|| engine.model());
    let usable = model.clone().and_then(Result::ok);
    let mut loaded = shared.read();
    if !loaded.is_level(head, usable) {
        drop(loaded);
        let mut behind = shared.write();
        behind.catch_up(store, user)?;
        if let Some(model) = usable {
            behind.use_model(store, user, model)?;
        }
        loaded = RwLockWriteGuard::downgrade(behind);
    }
    engine.indexes.resize(user, loaded.index.bytes(), engine.options.index_bytes);
    let model = model.filter(|_| !loaded.index.is_empty());
    Ok((loaded, model))
}
