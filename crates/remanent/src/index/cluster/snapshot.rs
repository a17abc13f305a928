//! What a search needs to have in memory when the index is in a search engine.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use remanent_search::cluster::{DocumentKind, IndexStats};
use remanent_search::{Embedding, Key};
use remanent_store::Partition;

use crate::index::{
    Cursor, FactSource, Indexes, Labeller, OpenIndex, StoredSource, UserCache, embed_recent,
};
use crate::inference::{Model, Models};
use crate::model::Result;

/// The statistics of one user's documents. It is valid until they next change.
pub(crate) struct Snapshot {
    index: String,
    pub cursor: Cursor,
    pub model: Option<u64>,
    pub messages: IndexStats,
    pub facts: IndexStats,
    /// The vectors of a few messages that have none stored yet.
    pub recent: Vec<(Key, Vec<Embedding>)>,
}

impl Indexes {
    /// Brings the search engine's index up to date with the store, and returns its statistics.
    pub fn sync_cluster(
        &self,
        open: &OpenIndex,
        user: &Partition,
        cached: &UserCache,
        models: &Models,
        model: Option<&Model>,
    ) -> Result<Arc<Snapshot>> {
        let (db, fingerprint) = (&self.db, model.map(Model::fingerprint));
        let mut slot = cached.snapshot.lock();
        if let Some(snapshot) = &*slot
            && (&*snapshot.index, snapshot.model) == (open.index.identity(), fingerprint)
            && let (update, Cursor(head)) = snapshot.cursor.next(db, user)?
            && update.is_empty()
        {
            self.sync_facts(user, head, cached, None, false)?;
            return Ok(Arc::clone(snapshot));
        }
        let head = open.update(user, true)?;
        self.sync_facts(user, head, cached, None, false)?;
        let space = open.space(user, head.epoch);
        let labeller = Labeller::Keyed(&space.digests);
        let stored = StoredSource { db, user, model: fingerprint, labeller };
        let messages = space.stats(DocumentKind::Messages, &stored)?;
        let facts =
            space.stats(DocumentKind::Facts, &FactSource::new(stored, &cached.facts.read()))?;
        let mut recent = Vec::new();
        if let Some((model, fingerprint)) = model.zip(fingerprint) {
            let waiting = messages.len().saturating_sub(messages.embedded(fingerprint));
            let keys = messages.unembedded().iter().copied();
            recent = embed_recent(db, models, user, model, waiting, keys)?;
        }
        let vectors = recent.iter().flat_map(|(_, passages)| passages).map(|it| it.values.len());
        let bytes = messages.bytes() + facts.bytes() + vectors.sum::<usize>();
        cached.message_bytes.store(bytes, Ordering::Relaxed);
        let index = open.index.identity().into();
        let snapshot =
            Snapshot { index, cursor: Cursor(head), model: fingerprint, messages, facts, recent };
        Ok(Arc::clone(slot.insert(Arc::new(snapshot))))
    }
}
