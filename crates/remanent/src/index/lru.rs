//! Keeps the users' cached indexes under a memory budget, evicting the least recently used.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use remanent_store::Partition;

use super::UserCache;

#[derive(Default)]
pub(super) struct Lru(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    by_user: HashMap<Partition, Entry>,
    /// By [`Entry::last_use`].
    by_use: BTreeMap<u64, Partition>,
    uses: u64,
    bytes: usize,
}

#[derive(Default)]
struct Entry {
    index: Arc<UserCache>,
    last_use: u64,
    bytes: usize,
}

impl Lru {
    /// The user's index, which may be empty or out of date.
    pub fn get(&self, user: &Partition) -> Arc<UserCache> {
        let cache = &mut *self.0.lock();
        cache.uses += 1;
        let entry = cache.by_user.entry(user.clone()).or_default();
        cache.by_use.remove(&entry.last_use);
        entry.last_use = cache.uses;
        cache.by_use.insert(entry.last_use, user.clone());
        Arc::clone(&entry.index)
    }

    /// Records a user's size, and evicts the least recently used others until all fit `budget`.
    pub fn resize(&self, user: &Partition, bytes: usize, budget: usize) {
        let mut dropped = Vec::new();
        let mut cache = self.0.lock();
        let Some(entry) = cache.by_user.get_mut(user) else { return };
        let before = std::mem::replace(&mut entry.bytes, bytes);
        cache.bytes = cache.bytes - before + bytes;
        while cache.bytes > budget {
            let Some(oldest) = cache.by_use.values().find(|&other| other != user).cloned() else {
                break;
            };
            dropped.push(cache.remove(&oldest));
        }
        // Freeing an index takes a while, and other users need not wait for it.
        drop(cache);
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
        let indexes = Lru::default();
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
