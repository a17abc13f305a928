//! Leaving a failed cache alone for a while, so that calls do not each wait for it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Error, Result};

const REST: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Breaker {
    resting_until: Mutex<Option<Instant>>,
}

impl Breaker {
    /// Whether the cache is being left alone.
    pub fn is_resting(&self) -> bool {
        self.resting_until.lock().is_some_and(|until| Instant::now() < until)
    }

    /// Makes the call unless the cache is resting. After a rest, one caller tries it for all.
    pub fn attempt<T>(&self, call: impl FnOnce() -> Result<T>) -> Option<T> {
        if let Some(until) = &mut *self.resting_until.lock() {
            if Instant::now() < *until {
                return None;
            }
            *until = Instant::now() + REST;
        }
        let outcome = call();
        // A full cache still has its hits.
        let failed = outcome.as_ref().is_err_and(|error| !matches!(error, Error::Full(_)));
        *self.resting_until.lock() = failed.then(|| Instant::now() + REST);
        outcome.ok()
    }
}
