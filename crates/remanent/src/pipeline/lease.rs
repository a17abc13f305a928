//! Keeps two processes from doing the same work. The batches' conditions keep it correct if they do.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use remanent_store::{Lease, Partition, Store};

use crate::model::{Error, Result};

/// How long the work of a process that has died waits for another.
const LEASE_TIME: Duration = Duration::from_secs(10);

/// Does `work` under one of a user's leases, or returns `None` if someone else has that.
pub(super) fn holding<T>(
    store: &dyn Store,
    user: &Partition,
    name: &'static str,
    work: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let lease = Lease { name, holder: uuid::Uuid::new_v4().as_u64_pair().1 };
    if !store.acquire(user, lease, LEASE_TIME)? {
        return Ok(None);
    }
    let done = thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        let renew = move || {
            while finished.recv_timeout(LEASE_TIME / 3) == Err(RecvTimeoutError::Timeout) {
                let _ = store.acquire(user, lease, LEASE_TIME);
            }
        };
        thread::Builder::new().spawn_scoped(scope, renew).map_err(Error::no_thread)?;
        work()
    });
    store.release(user, lease)?;
    done.map(Some)
}
