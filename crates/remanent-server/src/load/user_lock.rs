//! A per-user lock, so that a request and its retry cannot both store the same message.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use parking_lot::{Mutex, MutexGuard};
use remanent::Memory;

/// The locks are striped by user, so that their number is bounded.
const LOCKS: usize = 1024;

/// Blocks until the user's lock is acquired. It excludes only threads of this process.
pub(crate) fn lock_user(memory: &Memory, user: &str) -> MutexGuard<'static, ()> {
    static ALL: [Mutex<()>; LOCKS] = [const { Mutex::new(()) }; LOCKS];
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    ALL[HASHER.hash_one((memory.tenant_name(), user)) as usize % LOCKS].lock()
}
