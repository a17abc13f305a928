//! Keeps two processes from doing the same work. The batches' conditions keep it correct if they do.

use std::cell::Cell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use remanent_store::{Lease, Partition, Store};

use crate::model::{Error, Result};
use crate::storage::Db;

/// The lease's time to live, and so how long a dead process blocks the work.
const LEASE_TIME: Duration = Duration::from_secs(10);

/// Does `work` under one of a user's leases, or returns `None` if someone else has that.
pub(super) fn with_lease<T>(
    db: &Db,
    user: &Partition,
    name: &'static str,
    work: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let lease = Lease { name, holder: uuid::Uuid::new_v4().as_u64_pair().1 };
    if !db.acquire(user, lease, LEASE_TIME)? {
        return Ok(None);
    }
    let done = thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        let renew = move || {
            while finished.recv_timeout(LEASE_TIME / 3) == Err(RecvTimeoutError::Timeout) {
                let _ = db.acquire(user, lease, LEASE_TIME);
            }
        };
        thread::Builder::new().spawn_scoped(scope, renew).map_err(Error::no_thread)?;
        with_held_flag(true, work)
    });
    db.release(user, lease)?;
    done.map(Some)
}

thread_local! {
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

/// Returns true if this thread is doing work under a lease.
pub(super) fn is_held() -> bool {
    IS_HELD.get()
}

pub(super) fn with_held_flag<T>(is_held: bool, work: impl FnOnce() -> T) -> T {
    let outer = IS_HELD.replace(is_held);
    let done = work();
    IS_HELD.set(outer);
    done
}

/// Refuses a worker's call that would wait for the lease that the worker itself holds.
pub(super) fn refuse_within_worker() -> Result<()> {
    if is_held() {
        let cause =
            "a background operation's worker cannot settle, import or run a background operation";
        return Err(Error::invalid(cause));
    }
    Ok(())
}
