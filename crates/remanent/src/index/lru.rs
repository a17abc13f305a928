//! Keeps the users' cached indexes under a memory budget, evicting the least recently used.

use std::sync::Arc;

use hashlink::LinkedHashMap;
use parking_lot::Mutex;
use remanent_store::Partition;

use super::UserCache;

#[derive(Default)]
pub(super) struct Lru(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    /// The least recently used first, each with its size.
    users: LinkedHashMap<Partition, (Arc<UserCache>, usize)>,
    bytes: usize,
}

impl Lru {
    /// The user's index, which may be empty or out of date.
    pub fn get(&self, user: &Partition) -> Arc<UserCache> {
        // `or_insert_with` also moves an entry that exists to the back.
        Arc::clone(&self.0.lock().users.entry(user.clone()).or_insert_with(Default::default).0)
    }

    /// Records a user's size, and evicts the least recently used others until all fit `budget`.
    pub fn resize(&self, user: &Partition, bytes: usize, budget: usize) {
        let mut dropped = Vec::new();
        let mut cache = self.0.lock();
        let Some((_, size)) = cache.users.get_mut(user) else { return };
        let before = std::mem::replace(size, bytes);
        cache.bytes = cache.bytes - before + bytes;
        while cache.bytes > budget
            && let Some(oldest) = cache.users.keys().find(|&other| other != user).cloned()
        {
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
    fn remove(&mut self, user: &Partition) -> Option<Arc<UserCache>> {
        let (index, bytes) = self.users.remove(user)?;
        self.bytes -= bytes;
        Some(index)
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
            indexes.0.lock().users.keys().map(|user| user.user.as_str()).collect::<String>()
        };
        assert_eq!([touch("a", 40), touch("b", 40), touch("a", 40)], ["a", "ab", "ba"]);
        assert_eq!(touch("c", 40), "ac");
        assert_eq!(touch("d", 500), "d");
    }
}
