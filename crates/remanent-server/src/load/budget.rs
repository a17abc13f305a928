//! A shared memory budget for request and response bodies.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Bytes;
use remanent_api::{Code, Error, Result};

/// Each request gets this much outside the budget, so that large requests cannot starve small ones.
const UNMETERED_BYTES: usize = 256 << 10;

pub(crate) struct Budget {
    total: usize,
    used: Arc<AtomicUsize>,
}

/// One request's part of the budget, released on drop.
pub(crate) struct Reservation {
    total: usize,
    used: Arc<AtomicUsize>,
    wanted: usize,
    held: usize,
}

impl Budget {
    pub fn new(total: usize) -> Self {
        Self { total, used: Arc::default() }
    }

    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    pub fn reserve(&self) -> Reservation {
        Reservation { total: self.total, used: Arc::clone(&self.used), wanted: 0, held: 0 }
    }
}

impl Reservation {
    /// Reserves `bytes` more, or fails with `Busy`. A request that is within its limits always fits
    /// if it is the only one.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.wanted = self.wanted.saturating_add(bytes);
        let more = self.wanted.saturating_sub(UNMETERED_BYTES).min(self.total) - self.held;
        let grown = |used: usize| used.checked_add(more).filter(|&used| used <= self.total);
        if self.used.try_update(Ordering::Relaxed, Ordering::Relaxed, grown).is_err() {
            let cause = "other large requests have the memory for bodies (body_bytes): try again";
            return Err(Error::new(Code::Busy, cause));
        }
        self.held += more;
        Ok(())
    }

    /// Returns `bytes` as a buffer that holds this reservation until it is dropped.
    pub fn attach_to(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(ReservedBytes { bytes, _reservation: self })
    }
}

struct ReservedBytes {
    bytes: Vec<u8>,
    _reservation: Reservation,
}

impl AsRef<[u8]> for ReservedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.held, Ordering::Relaxed);
    }
}
