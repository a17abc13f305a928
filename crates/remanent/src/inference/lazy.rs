//! Loads a model once, and does not retry a failure at once.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::{Error, Result};

/// How long a failure to load is cached, so that each call does not wait for a dead network.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// A value that is loaded on first use. A failure is cached for [`RETRY_AFTER`].
pub(super) struct Lazy<T> {
    pub loaded: OnceLock<T>,
    pub failure: Mutex<Option<(Instant, Error)>>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { loaded: OnceLock::new(), failure: Mutex::new(None) }
    }
}

impl<T> Lazy<T> {
    pub fn get(&self, load: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let mut failure = self.failure.lock();
        match (self.loaded.get(), recent(&failure)) {
            (Some(loaded), _) => Ok(loaded),
            (None, Some(error)) => Err(error),
            (None, None) => match load() {
                Ok(loaded) => Ok(self.loaded.get_or_init(|| loaded)),
                Err(error) => Err(failure.insert((Instant::now(), error)).1.clone()),
            },
        }
    }
}

pub(super) fn recent(failure: &Option<(Instant, Error)>) -> Option<Error> {
    failure
        .as_ref()
        .filter(|(when, _)| when.elapsed() < RETRY_AFTER)
        .map(|(_, error)| error.clone())
}
