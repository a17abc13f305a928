//! Owns a value with threads or connections on behalf of a Python object.

use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{mem, process, thread};

use parking_lot::Mutex;
use pyo3::prelude::*;
use remanent_api::{Code, Error, Result};

use crate::json::{detached, raise};

/// The mutex is locked only under the GIL, so it is never held during a fork.
pub struct Resource<T: Send + Sync + 'static> {
    value: Mutex<Option<Arc<T>>>,
    process: u32,
}

impl<T: Send + Sync + 'static> Resource<T> {
    pub fn new(value: T) -> Self {
        Self { value: Mutex::new(Some(Arc::new(value))), process: process::id() }
    }

    /// Runs `work` on the value, with the GIL released.
    pub fn with<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&T) -> Result<R> + Send,
    ) -> PyResult<R> {
        let value = self.value.lock().clone().filter(|_| self.process == process::id());
        let value = value.ok_or_else(|| raise(Error::new(Code::Unavailable, "it is closed")))?;
        // The clone may be the last, so it too is dropped without the GIL.
        detached(py, move || work(&value))
    }

    /// Releases the value, and waits up to `seconds` for it to be dropped.
    pub fn close(&self, py: Python<'_>, seconds: f64) {
        let dropped = self.release();
        let timeout = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        py.detach(move || _ = dropped.recv_timeout(timeout));
    }

    /// Drops the value on a new thread, since that may block. The channel closes when it is done.
    fn release(&self) -> mpsc::Receiver<()> {
        let (dropping, dropped) = mpsc::channel();
        match self.value.lock().take() {
            // Leak it after a fork: its threads are gone, and its connections are the parent's.
            Some(value) if self.process != process::id() => mem::forget(value),
            Some(value) => _ = thread::Builder::new().spawn(move || drop((value, dropping))),
            None => {}
        }
        dropped
    }
}

impl<T: Send + Sync + 'static> Drop for Resource<T> {
    fn drop(&mut self) {
        self.release();
    }
}
