//! Keeps a request and its own retry from each finding that the other has stored nothing.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use parking_lot::{Mutex, MutexGuard};
use remanent::Memory;

/// Users share them, so that their number is bounded.
const LOCKS: usize = 1024;

/// Waits until nothing else in this process holds the user's lock.
pub(crate) fn lock_user(memory: &Memory, user: &str) -> MutexGuard<'static, ()> {
    static ALL: [Mutex<()>; LOCKS] = [const { Mutex::new(()) }; LOCKS];
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    ALL[HASHER.hash_one((memory.tenant_name(), user)) as usize % LOCKS].lock()
}
