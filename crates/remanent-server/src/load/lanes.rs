//! Runs blocking work, so much of each kind at once. No kind can starve another.

use std::num::NonZeroUsize;
use std::sync::Arc;

use remanent_api::{Code, Error, Form, Operation, Result};
use tokio::sync::Semaphore;

use crate::Settings;

pub(crate) struct Lanes {
    /// Looking keys up, which comes before any other.
    pub keys: Lane,
    pub reads: Lane,
    pub writes: Lane,
    pub slow: Lane,
    pub transfers: Lane,
    pub watchers: Lane,
}

#[derive(Clone)]
pub(crate) struct Lane {
    /// The setting that widens it.
    pub name: &'static str,
    room: usize,
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

impl Lanes {
    pub fn new(settings: &Settings) -> Self {
        Self {
            keys: Lane::new("connections", settings.reads, settings.connections.get()),
            reads: Lane::new("reads", settings.reads, settings.waiting),
            writes: Lane::new("writes", settings.writes, settings.waiting),
            slow: Lane::new("slow_calls", settings.slow_calls, settings.waiting),
            transfers: Lane::new("transfers", settings.transfers, settings.waiting),
            watchers: Lane::new("watchers", settings.watchers, 0),
        }
    }

    pub fn of(&self, operation: &Operation) -> &Lane {
        match operation.form() {
            Form::Events => &self.watchers,
            Form::Upload | Form::Download => &self.transfers,
            _ if operation.is_slow => &self.slow,
            _ if operation.writes => &self.writes,
            _ => &self.reads,
        }
    }
}

impl Lane {
    fn new(name: &'static str, running: NonZeroUsize, waiting: usize) -> Self {
        let running = running.get().min(Semaphore::MAX_PERMITS);
        let room = running.saturating_add(waiting).min(Semaphore::MAX_PERMITS);
        let [running, admitted] = [running, room].map(|it| Arc::new(Semaphore::new(it)));
        Self { name, room, running, admitted }
    }

    /// How many run or wait.
    pub fn in_hand(&self) -> usize {
        self.room - self.admitted.available_permits()
    }

    /// Work whose caller leaves before its turn is never begun. Once begun, it runs to its end.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let busy = || {
            let cause = format!(
                "the server has {} such requests in hand ({}): try again",
                self.room, self.name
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
