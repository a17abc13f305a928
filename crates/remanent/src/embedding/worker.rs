//! The thread that embeds messages in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use remanent_store::KeyRange;

use super::queue::Step;
use crate::engine::Engine;
use crate::layout::UNEMBEDDED;
use crate::{Error, Result};

/// How often to look for work that other processes have left.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Stops, after the step that it is on, when dropped.
pub(crate) struct Worker {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(engine: Arc<Engine>) -> Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        let run = move || {
            while !stopped.load(Ordering::Relaxed) {
                // After a failure the work stays queued, where recall and `check` report it.
                if !round(&engine, &stopped).unwrap_or(false) {
                    thread::park_timeout(POLL_INTERVAL);
                }
            }
        };
        let thread = thread::Builder::new().name("remanent-embed".into()).spawn(run);
        let thread = thread.map_err(Error::no_thread)?;
        Ok(Self { stop, thread: Some(thread) })
    }

    pub fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.wake();
        // A panic there has been printed already.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// One step for each user with work, so that a bulk import holds nobody up. True if any was done.
fn round(engine: &Engine, stop: &AtomicBool) -> Result<bool> {
    let users = engine.store.backlog(UNEMBEDDED)?;
    if users.is_empty() {
        return Ok(false);
    }
    let model = engine.model()?;
    let mut worked = false;
    for user in users.iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
        match engine.embed_step(user, &KeyRange::default(), model) {
            Ok(Step::Embedded(_)) => worked = true,
            Ok(Step::Refused(_)) => break,
            Ok(Step::Idle | Step::Taken) | Err(_) => {}
        }
    }
    Ok(worked)
}
