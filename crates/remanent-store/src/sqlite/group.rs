//! Group commit: jobs that arrive while one group is running form the next.
//!
//! There is no thread and no timer. A caller that finds no group running leads one itself, so a
//! lone writer waits for nothing.

use std::mem;
use std::sync::mpsc::{self, Sender, TryRecvError};

use parking_lot::{Condvar, Mutex};

use crate::{Error, Result};

/// Gathers the jobs of concurrent threads, and gives each thread its own outcome.
pub struct GroupCommit<Job, Outcome> {
    queue: Mutex<Queue<Job, Outcome>>,
    finished: Condvar,
}

struct Queue<Job, Outcome> {
    waiting: Vec<(Job, Sender<Outcome>)>,
    running: bool,
}

impl<Job, Outcome> Default for GroupCommit<Job, Outcome> {
    fn default() -> Self {
        let queue = Queue { waiting: Vec::new(), running: false };
        Self { queue: Mutex::new(queue), finished: Condvar::new() }
    }
}

impl<Job, Outcome> GroupCommit<Job, Outcome> {
    /// Returns the job's outcome. If this thread comes to lead, `run` gets the whole group, in
    /// order of arrival, and returns an outcome for each.
    pub fn submit(&self, job: Job, run: impl FnOnce(&[Job]) -> Vec<Outcome>) -> Result<Outcome> {
        let abandoned = || Error::Backend("the thread that was committing panicked".to_owned());
        let (sender, outcome) = mpsc::channel();
        let mut queue = self.queue.lock();
        queue.waiting.push((job, sender));
        while queue.running {
            self.finished.wait(&mut queue);
            match outcome.try_recv() {
                Ok(outcome) => return Ok(outcome),
                Err(TryRecvError::Disconnected) => return Err(abandoned()),
                Err(TryRecvError::Empty) => {}
            }
        }

        queue.running = true;
        let _leader = LeaderGuard(self);
        let (jobs, senders): (Vec<_>, Vec<_>) = mem::take(&mut queue.waiting).into_iter().unzip();
        drop(queue);
        for (sender, outcome) in senders.iter().zip(run(&jobs)) {
            // Each receiver is blocked in this function, so none has gone.
            let _ = sender.send(outcome);
        }
        outcome.try_recv().map_err(|_| abandoned())
    }
}

/// Lets the next group start, even after a panic.
struct LeaderGuard<'a, Job, Outcome>(&'a GroupCommit<Job, Outcome>);

impl<Job, Outcome> Drop for LeaderGuard<'_, Job, Outcome> {
    fn drop(&mut self) {
        self.0.queue.lock().running = false;
        self.0.finished.notify_all();
    }
}
