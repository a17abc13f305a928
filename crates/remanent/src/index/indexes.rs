//! The users' indexes that are in memory, kept under a budget.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, RwLock};
use remanent_store::{Head, Partition};

use super::user_index::UserIndex;
use crate::index::Ledger;
use crate::inference::Model;
use crate::model::Result;
use crate::recall::Level;
use crate::storage::Engine;

type Shared = Arc<Loaded>;

/// What is in memory of one user. Each half is loaded when it is first needed.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) messages: RwLock<UserIndex>,
    /// In place of that, when the index is in a cluster.
    pub(crate) level: Mutex<Option<Arc<Level>>>,
    pub facts: RwLock<Ledger>,
    pub(crate) message_bytes: AtomicUsize,
    fact_bytes: AtomicUsize,
}

impl Engine {
    /// The user's facts, level with the store.
    pub fn load_facts(&self, user: &Partition) -> Result<Shared> {
        self.load_facts_at(user, self.store.head(user)?, None, false)
    }

    /// The same at a head that has just been read. Comparing them with each other needs them
    /// `indexed`, with `model`'s vectors.
    pub fn load_facts_at(
        &self,
        user: &Partition,
        head: Head,
        model: Option<&Model>,
        indexed: bool,
    ) -> Result<Shared> {
        let loaded = self.loaded(user, head);
        self.level_facts(user, head, &loaded, model, indexed)?;
        Ok(loaded)
    }

    pub(crate) fn loaded(&self, user: &Partition, head: Head) -> Shared {
        if head.epoch != 0 {
            return self.indexes.get(user);
        }
        // Another process may have erased the user, of whom not even the id may stay.
        self.indexes.evict(user);
        Shared::default()
    }

    pub(crate) fn level_facts(
        &self,
        user: &Partition,
        head: Head,
        loaded: &Loaded,
        model: Option<&Model>,
        indexed: bool,
    ) -> Result<()> {
        let fingerprint = model.map(|model| model.info().fingerprint);
        if !loaded.facts.read().is_level(head, fingerprint, indexed) {
            let mut ledger = loaded.facts.write();
            ledger.catch_up(&*self.store, user, fingerprint, indexed)?;
            loaded.fact_bytes.store(ledger.bytes(), Ordering::Relaxed);
        }
        let bytes =
            [&loaded.message_bytes, &loaded.fact_bytes].map(|it| it.load(Ordering::Relaxed));
        self.indexes.resize(user, bytes.iter().sum(), self.options.index_bytes);
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Indexes(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    by_user: HashMap<Partition, Entry>,
    /// By [`Entry::last_use`].
    by_use: BTreeMap<u64, Partition>,
    uses: u64,
    bytes: usize,
}

struct Entry {
    index: Shared,
    last_use: u64,
    bytes: usize,
}

impl Indexes {
    /// The user's index, which is empty or behind until it has caught up.
    fn get(&self, user: &Partition) -> Shared {
        let loaded = &mut *self.0.lock();
        loaded.uses += 1;
        let entry = loaded.by_user.entry(user.clone()).or_insert_with(|| Entry {
            index: Shared::default(),
            last_use: 0,
            bytes: 0,
        });
        loaded.by_use.remove(&entry.last_use);
        entry.last_use = loaded.uses;
        loaded.by_use.insert(entry.last_use, user.clone());
        Arc::clone(&entry.index)
    }

    /// Notes the size of a user's index, and drops others, least recently used first, until all fit `budget`.
    fn resize(&self, user: &Partition, bytes: usize, budget: usize) {
        let mut dropped = Vec::new();
        let mut loaded = self.0.lock();
        let Some(entry) = loaded.by_user.get_mut(user) else { return };
        let before = std::mem::replace(&mut entry.bytes, bytes);
        loaded.bytes = loaded.bytes - before + bytes;
        while loaded.bytes > budget {
            let Some(oldest) = loaded.by_use.values().find(|&other| other != user).cloned() else {
                break;
            };
            dropped.push(loaded.remove(&oldest));
        }
        // Freeing an index takes a while, and other users need not wait for it.
        drop(loaded);
    }

    pub fn evict(&self, user: &Partition) {
        let _dropped = self.0.lock().remove(user);
    }
}

impl Cache {
    fn remove(&mut self, user: &Partition) -> Option<Entry> {
        let entry = self.by_user.remove(user)?;
        self.by_use.remove(&entry.last_use);
        self.bytes -= entry.bytes;
        Some(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_go_first_and_the_one_in_use_stays() {
        let indexes = Indexes::default();
        let touch = |name: &str, bytes| {
            let user = Partition::user("t", name);
            indexes.get(&user);
            indexes.resize(&user, bytes, 100);
            indexes.0.lock().by_use.values().map(|user| user.user.as_str()).collect::<String>()
        };
        assert_eq!([touch("a", 40), touch("b", 40), touch("a", 40)], ["a", "ab", "ba"]);
        assert_eq!(touch("c", 40), "ac");
        assert_eq!(touch("d", 500), "d");
    }
}
