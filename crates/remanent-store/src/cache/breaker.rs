//! A circuit breaker: skips a failed cache for a while, so that calls do not each wait for it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Error, Result};

const COOLDOWN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct CircuitBreaker {
    open_until: Mutex<Option<Instant>>,
}

impl CircuitBreaker {
    /// Whether the cache is being skipped.
    pub fn is_open(&self) -> bool {
        self.open_until.lock().is_some_and(|until| Instant::now() < until)
    }

    /// Makes the call unless the circuit is open. After the cooldown, one caller probes the cache.
    pub fn attempt<T>(&self, call: impl FnOnce() -> Result<T>) -> Option<T> {
        if let Some(until) = &mut *self.open_until.lock() {
            if Instant::now() < *until {
                return None;
            }
            *until = Instant::now() + COOLDOWN;
        }
        let outcome = call();
        // A full cache can still serve reads.
        let failed = outcome.as_ref().is_err_and(|error| !matches!(error, Error::Full(_)));
        *self.open_until.lock() = failed.then(|| Instant::now() + COOLDOWN);
        outcome.ok()
    }
}
