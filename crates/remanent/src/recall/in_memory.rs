//! Recall on the built-in index.

use std::sync::atomic::Ordering;

use parking_lot::{RwLock, RwLockWriteGuard};
use remanent_search::{Query, Ranking, Searcher};
use remanent_store::Head;

use super::search::{Ask, Found};
use crate::index::{Labeller, Loaded, UserIndex};
use crate::inference::Model;
use crate::model::{Notice, Result};

/// Takes the lock for each call, so that nobody waits while the query is embedded.
struct Messages<'a>(&'a RwLock<UserIndex>);

impl Searcher for Messages<'_> {
    fn text_to_embed(&self, query: &str) -> String {
        self.0.read().index.text_to_embed(query)
    }

    fn search(&self, query: &Query<'_>) -> remanent_search::Result<Ranking> {
        Ok(self.0.read().index.search(query))
    }
}

pub(super) fn search(ask: &Ask<'_>, head: Head) -> Result<Found> {
    let loaded = ask.engine.loaded(&ask.user, head);
    let model = level(ask, head, &loaded)?;
    let is_empty = loaded.messages.read().index.is_empty();
    let is_empty = is_empty && loaded.facts.read().index.is_empty();
    let (messages, labeller) = (Messages(&loaded.messages), Labeller::Local);
    let vector_notice = |model: &Model| loaded.messages.read().vector_notice(model);
    let (search, mut notices) = ask.prepare(&messages, labeller, is_empty, model, vector_notice)?;
    notices.extend(Notice::damaged(loaded.messages.read().damaged.len()));
    let ranked = ask.messages(&messages, &search, labeller)?;
    let ledger = loaded.facts.read();
    ask.finish(&loaded, &ledger, (&ledger.index, labeller), search, ranked, notices)
}

/// Brings the indexes level with the store, and returns the model if one is wanted.
fn level<'a>(ask: &Ask<'a>, head: Head, loaded: &Loaded) -> Result<Option<Result<&'a Model>>> {
    let (engine, user, store) = (ask.engine, &ask.user, &*ask.engine.store);
    let is_cold = !engine.models.embedder_is_loaded() && !engine.is_without_model();
    if is_cold && !loaded.messages.read().is_level(head, None) {
        // A cold start has slow parts that can run side by side.
        std::thread::scope(|scope| {
            let beside = || {
                let model = ask.model()?.ok()?;
                engine.level_facts(user, head, loaded, Some(model), true).ok()?;
                model.calibration().ok()
            };
            let _ = std::thread::Builder::new().spawn_scoped(scope, beside);
            loaded.messages.write().catch_up(store, user)
        })?;
    }
    let model = if head.epoch == 0 { None } else { ask.model() };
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
    drop(messages);
    engine.level_facts(user, head, loaded, usable, true)?;
    Ok(model)
}
