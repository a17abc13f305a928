//! Group commit: batches that arrive while one group is running form the next.
//!
//! There is no thread and no timer. A caller that finds no group running leads one itself, so a
//! lone writer waits for nothing.

use std::mem;
use std::sync::mpsc::{self, Sender, TryRecvError};

use parking_lot::{Condvar, Mutex};

use super::apply::Applied;
use crate::{Batch, Error, Result};

type Outcome = Result<Applied>;

/// Gathers the batches of concurrent threads, and gives each thread its own outcome.
#[derive(Default)]
pub struct GroupCommit {
    queue: Mutex<Queue>,
    finished: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<(Batch, Sender<Outcome>)>,
    running: bool,
}

impl GroupCommit {
    /// Returns the batch's outcome. If this thread comes to lead, `run` gets the whole group, in
    /// order of arrival, and returns an outcome for each.
    pub fn submit(&self, batch: Batch, run: impl FnOnce(&[Batch]) -> Vec<Outcome>) -> Outcome {
        let abandoned = || Error::Backend("the thread that was committing panicked".to_owned());
        let (sender, outcome) = mpsc::channel();
        let mut queue = self.queue.lock();
        queue.waiting.push((batch, sender));
        while queue.running {
            self.finished.wait(&mut queue);
            match outcome.try_recv() {
                Ok(outcome) => return outcome,
                Err(TryRecvError::Disconnected) => return Err(abandoned()),
                Err(TryRecvError::Empty) => {}
            }
        }

        queue.running = true;
        let _leader = LeaderGuard(self);
        let (batches, senders): (Vec<_>, Vec<_>) =
            mem::take(&mut queue.waiting).into_iter().unzip();
        drop(queue);
        for (sender, outcome) in senders.iter().zip(run(&batches)) {
            // Each receiver is blocked in this function, so none has gone.
            let _ = sender.send(outcome);
        }
        outcome.try_recv().map_err(|_| abandoned())?
    }
}

/// Lets the next group start, even after a panic.
struct LeaderGuard<'a>(&'a GroupCommit);

impl Drop for LeaderGuard<'_> {
    fn drop(&mut self) {
        self.0.queue.lock().running = false;
        self.0.finished.notify_all();
    }
}
