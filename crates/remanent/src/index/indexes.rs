//! Loads each user's indexes on demand, and keeps them up to date with the store.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, RwLock, RwLockWriteGuard};
use remanent_search::{SearchMode, Tuning};
use remanent_store::{Head, Partition, Store};

use super::lru::Lru;
use super::{FactCache, MessageIndex, SearchEngine, Snapshot};
use crate::inference::{Model, Models};
use crate::model::Result;
use crate::storage::Db;

pub(crate) struct Indexes {
    pub(super) db: Db,
    pub tuning: Tuning,
    pub search: Option<SearchEngine>,
    cache: Lru,
    budget: usize,
}

/// One user's cached data. Each part is loaded when it is first needed.
#[derive(Default)]
pub(crate) struct UserCache {
    pub messages: RwLock<MessageIndex>,
    /// Replaces `messages` when the index is in a search engine.
    pub(super) snapshot: Mutex<Option<Arc<Snapshot>>>,
    pub facts: RwLock<FactCache>,
    pub(super) message_bytes: AtomicUsize,
    fact_bytes: AtomicUsize,
}

impl Indexes {
    pub fn new(db: &Db, tuning: Tuning, search: Option<SearchEngine>, budget: usize) -> Self {
        Self { db: db.unchecked(), tuning, search, cache: Lru::default(), budget }
    }

    /// The embedding model for queries, unless search is set to go by keywords alone.
    pub fn query_model<'a>(&self, models: &'a Models) -> Option<Result<&'a Model>> {
        (self.tuning.mode != SearchMode::Sparse).then(|| models.model())
    }

    /// The user's cached indexes, which may be empty or out of date.
    pub fn cached(&self, user: &Partition, head: Head) -> Arc<UserCache> {
        if head.epoch != 0 {
            return self.cache.get(user);
        }
        // Another process may have erased the user, and then not even their id may remain.
        self.evict(user);
        Arc::default()
    }

    pub fn evict(&self, user: &Partition) {
        self.cache.evict(user);
    }

    /// The user's facts, up to date with the store.
    pub fn load_facts(&self, user: &Partition) -> Result<Arc<UserCache>> {
        let head = self.db.head(user)?;
        let cached = self.cached(user, head);
        self.sync_facts(user, head, &cached, None, false)?;
        Ok(cached)
    }

    /// Brings the facts up to `head`. Searching them needs them `indexed`, with `model`'s vectors.
    pub fn sync_facts(
        &self,
        user: &Partition,
        head: Head,
        cached: &UserCache,
        model: Option<&Model>,
        indexed: bool,
    ) -> Result<()> {
        let fingerprint = model.map(Model::fingerprint);
        if !cached.facts.read().is_up_to_date(head, fingerprint, indexed) {
            let mut cache = cached.facts.write();
            cache.sync(&self.db, user, fingerprint, indexed)?;
            cached.fact_bytes.store(cache.bytes(), Ordering::Relaxed);
        }
        let bytes =
            [&cached.message_bytes, &cached.fact_bytes].map(|it| it.load(Ordering::Relaxed));
        self.cache.resize(user, bytes.iter().sum(), self.budget);
        Ok(())
    }

    /// Brings the in-memory indexes up to `head`, and returns the model if one is wanted.
    pub fn sync<'a>(
        &self,
        models: &'a Models,
        user: &Partition,
        head: Head,
        cached: &UserCache,
    ) -> Result<Option<Result<&'a Model>>> {
        let is_cold = !models.embedder_is_loaded() && !models.is_keywords_only();
        if is_cold && !cached.messages.read().is_up_to_date(head, None) {
            // A cold start has slow parts that can run in parallel.
            std::thread::scope(|scope| {
                let beside = || {
                    let model = self.query_model(models)?.ok()?;
                    self.sync_facts(user, head, cached, Some(model), true).ok()?;
                    model.calibration().ok()
                };
                let _ = std::thread::Builder::new().spawn_scoped(scope, beside);
                cached.messages.write().sync(&self.db, user)
            })?;
        }
        let model = if head.epoch == 0 { None } else { self.query_model(models) };
        let usable = model.clone().and_then(Result::ok);
        let mut messages = cached.messages.read();
        if !messages.is_up_to_date(head, usable) {
            drop(messages);
            let mut behind = cached.messages.write();
            behind.sync(&self.db, user)?;
            if let Some(model) = usable {
                behind.use_model(&self.db, models, user, model)?;
            }
            messages = RwLockWriteGuard::downgrade(behind);
        }
        cached.message_bytes.store(messages.index.bytes(), Ordering::Relaxed);
        drop(messages);
        self.sync_facts(user, head, cached, usable, true)?;
        Ok(model)
    }
}
