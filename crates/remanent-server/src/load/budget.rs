//! The memory that the bodies of requests and replies may take together.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Bytes;
use remanent_api::{Code, Error, Result};

/// What each request may take unasked, so that large ones cannot shut small ones out.
const UNMETERED_BYTES: usize = 256 << 10;

pub(crate) struct Budget {
    total: usize,
    used: Arc<AtomicUsize>,
}

/// One request's part of the budget, which it gives back when dropped.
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
    /// A request that is within its limits and alone always fits.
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

    /// The bytes, which keep this share for as long as they live.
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
