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
    /// The user's index, which is empty or behind until it has caught up.
    pub fn get(&self, user: &Partition) -> Arc<UserCache> {
        let loaded = &mut *self.0.lock();
        loaded.uses += 1;
        let entry = loaded.by_user.entry(user.clone()).or_default();
        loaded.by_use.remove(&entry.last_use);
        entry.last_use = loaded.uses;
        loaded.by_use.insert(entry.last_use, user.clone());
        Arc::clone(&entry.index)
    }

    /// Notes the size of a user's index, and drops others, least recently used first, until all fit `budget`.
    pub fn resize(&self, user: &Partition, bytes: usize, budget: usize) {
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
