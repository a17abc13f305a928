//! Recall on Elasticsearch or OpenSearch.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use remanent_search::cluster::{Outline, Shelf, View};
use remanent_search::{Embedding, Key};
use remanent_store::{Head, Partition};

use super::search::{Ask, Found};
use super::sources::{Facts, Stored};
use crate::index::{Labeller, Loaded, OpenIndex, embed_recent, is_indexed, vector_notice};
use crate::inference::Model;
use crate::model::{Notice, Result};
use crate::storage::Engine;

/// What is kept in memory of a user whose index is in a cluster. It holds until they next change.
pub(crate) struct Level {
    index: String,
    head: Head,
    model: Option<u64>,
    messages: Outline,
    facts: Outline,
    /// The vectors of a few messages that have none stored yet.
    recent: Vec<(Key, Vec<Embedding>)>,
}

pub(super) fn search(ask: &Ask<'_>, open: &OpenIndex) -> Result<Found> {
    let (engine, user) = (ask.engine, &ask.user);
    let (model, head) = (ask.model(), engine.store.head(user)?);
    let mut loaded = engine.loaded(user, head);
    if !loaded.messages.read().index.is_empty() {
        // It stood in during an outage.
        engine.indexes.evict(user);
        loaded = engine.loaded(user, head);
    }
    let level = level(engine, open, user, &loaded, model.clone().and_then(Result::ok))?;
    let space = open.space(user, level.head.epoch);
    let labeller = Labeller::Keyed(&space.digests);
    let stored = Stored { store: &*engine.store, user, model: level.model, labeller };

    let vector_notice = |model: &Model| -> Option<Notice> {
        let (fingerprint, messages) = (model.info().fingerprint, &level.messages);
        let embedded = messages.embedded(fingerprint) + level.recent.len();
        vector_notice(model, messages.foreign(fingerprint), messages.len().saturating_sub(embedded))
    };
    let is_empty = level.messages.is_empty() && level.facts.is_empty();
    let messages = View {
        space: &space,
        outline: &level.messages,
        source: &stored,
        model: level.model,
        recent: &level.recent,
    };
    let (search, notices) = ask.prepare(&messages, labeller, is_empty, model, vector_notice)?;
    let ranked = ask.messages(&messages, &search, labeller)?;
    let ledger = loaded.facts.read();
    let source = Facts::new(stored, &ledger);
    let facts = View { outline: &level.facts, source: &source, recent: &[], ..messages };
    ask.finish(&loaded, &ledger, (&facts, labeller), search, ranked, notices)
}

/// Brings the index level with the store, and outlines it.
fn level(
    engine: &Engine,
    open: &OpenIndex,
    user: &Partition,
    loaded: &Loaded,
    model: Option<&Model>,
) -> Result<Arc<Level>> {
    let (store, fingerprint) = (&*engine.store, model.map(|model| model.info().fingerprint));
    let mut known = loaded.level.lock();
    if let Some(level) = &*known
        && (&*level.index, level.model) == (open.index.identity(), fingerprint)
        && let changes = store.changes(user, level.head)?
        && changes.keys.is_some_and(|keys| !keys.iter().any(|key| is_indexed(&key.collection)))
    {
        engine.level_facts(user, changes.head, loaded, None, false)?;
        return Ok(Arc::clone(level));
    }

    let head = open.feed(engine, user, true)?;
    engine.level_facts(user, head, loaded, None, false)?;
    let space = open.space(user, head.epoch);
    let stored =
        Stored { store, user, model: fingerprint, labeller: Labeller::Keyed(&space.digests) };
    let messages = space.outline(Shelf::Messages, &stored)?;
    let facts = space.outline(Shelf::Facts, &Facts::new(stored, &loaded.facts.read()))?;
    let mut recent = Vec::new();
    if let Some((model, fingerprint)) = model.zip(fingerprint) {
        let waiting = messages.len().saturating_sub(messages.embedded(fingerprint));
        recent = embed_recent(engine, user, model, waiting, messages.unembedded().iter().copied())?;
    }
    let vectors = recent.iter().flat_map(|(_, passages)| passages).map(|it| it.values.len());
    let bytes = messages.bytes() + facts.bytes() + vectors.sum::<usize>();
    loaded.message_bytes.store(bytes, Ordering::Relaxed);
    let index = open.index.identity().into();
    let level = Level { index, head, model: fingerprint, messages, facts, recent };
    Ok(Arc::clone(known.insert(Arc::new(level))))
}
