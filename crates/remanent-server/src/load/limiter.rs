//! Concurrency limits for blocking work. Each kind has its own, so that none can starve another.

use std::num::NonZeroUsize;
use std::sync::Arc;

use remanent_api::{Code, Error, Form, Operation, Result};
use tokio::sync::Semaphore;

use crate::Settings;

pub(crate) struct Limiters {
    /// API key lookups, which precede all other work.
    pub keys: Limiter,
    pub reads: Limiter,
    pub writes: Limiter,
    pub slow: Limiter,
    pub transfers: Limiter,
    pub watchers: Limiter,
}

#[derive(Clone)]
pub(crate) struct Limiter {
    /// The name of the setting that controls this limit.
    pub name: &'static str,
    capacity: usize,
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

impl Limiters {
    pub fn new(settings: &Settings) -> Self {
        Self {
            keys: Limiter::new("connections", settings.reads, settings.connections.get()),
            reads: Limiter::new("reads", settings.reads, settings.waiting),
            writes: Limiter::new("writes", settings.writes, settings.waiting),
            slow: Limiter::new("slow_calls", settings.slow_calls, settings.waiting),
            transfers: Limiter::new("transfers", settings.transfers, settings.waiting),
            watchers: Limiter::new("watchers", settings.watchers, 0),
        }
    }

    /// Returns the limiters of requests, which are all but that of key lookups.
    pub fn for_requests(&self) -> [&Limiter; 5] {
        [&self.reads, &self.writes, &self.slow, &self.transfers, &self.watchers]
    }

    pub fn of(&self, operation: &Operation) -> &Limiter {
        match operation.form() {
            Form::Events => &self.watchers,
            Form::Upload | Form::Download => &self.transfers,
            _ if operation.is_slow => &self.slow,
            _ if operation.writes => &self.writes,
            _ => &self.reads,
        }
    }
}

impl Limiter {
    fn new(name: &'static str, running: NonZeroUsize, waiting: usize) -> Self {
        let running = running.get().min(Semaphore::MAX_PERMITS);
        let capacity = running.saturating_add(waiting).min(Semaphore::MAX_PERMITS);
        let [running, admitted] = [running, capacity].map(|it| Arc::new(Semaphore::new(it)));
        Self { name, capacity, running, admitted }
    }

    /// Returns the number of requests that are running or queued.
    pub fn in_flight(&self) -> usize {
        self.capacity - self.admitted.available_permits()
    }

    /// Runs `work` on a blocking thread, or fails with `Busy` if the queue is full. Cancelling
    /// drops queued work, but started work runs to completion.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let busy = || {
            let cause = format!(
                "the server has {} such requests in hand ({}): try again",
                self.capacity, self.name
            );
            Error::new(Code::Busy, cause)
        };
        let place = Arc::clone(&self.admitted).try_acquire_owned().map_err(|_| busy())?;
        let turn = Arc::clone(&self.running).acquire_owned().await.map_err(|_| busy())?;
        let done = tokio::task::spawn_blocking(move || {
            let _held = (place, turn);
            work()
        });
        let failed = |_| Error::new(Code::Internal, "the server failed, and its log says where");
        done.await.map_err(failed)?
    }
}
