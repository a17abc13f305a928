//! Lets urgent work take cores from bulk work.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// After this long, a paused thread takes one step anyway, so that a steady stream of queries slows
/// bulk work without stopping it.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// A count of the threads that want the cores.
pub(crate) struct Cores {
    count: usize,
    longest_pause: Duration,
    urgent: AtomicUsize,
    /// Threads doing bulk work, less those that have paused.
    bulk: Mutex<usize>,
    freed: Condvar,
}

impl Cores {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            longest_pause: LONGEST_PAUSE,
            urgent: AtomicUsize::new(0),
            bulk: Mutex::new(0),
            freed: Condvar::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Claims cores for work that someone is waiting for. Never blocks.
    pub fn urgent(&self, threads: usize) -> Urgent<'_> {
        self.urgent.fetch_add(threads, Ordering::Relaxed);
        Urgent { cores: self, threads }
    }

    /// Counts this thread as doing bulk work.
    pub fn bulk(&self) -> Bulk<'_> {
        *self.bulk.lock() += 1;
        Bulk { cores: self }
    }

    /// Whether this many more threads would leave urgent work short of cores.
    pub fn would_crowd(&self, threads: usize) -> bool {
        let urgent = self.urgent.load(Ordering::Relaxed);
        urgent > 0 && urgent + threads > self.count
    }

    fn wake_paused(&self) {
        // Taking the lock means that no thread is between its check and its wait.
        drop(self.bulk.lock());
        self.freed.notify_all();
    }
}

/// A claim on cores, until dropped.
pub(crate) struct Urgent<'a> {
    cores: &'a Cores,
    threads: usize,
}

impl Drop for Urgent<'_> {
    fn drop(&mut self) {
        self.cores.urgent.fetch_sub(self.threads, Ordering::Relaxed);
        self.cores.wake_paused();
    }
}

/// One thread's bulk work, until dropped.
pub(crate) struct Bulk<'a> {
    cores: &'a Cores,
}

impl Bulk<'_> {
    /// Pauses while urgent work needs this thread's core.
    pub fn give_way(&self) {
        let cores = self.cores;
        if cores.urgent.load(Ordering::Relaxed) == 0 {
            return;
        }
        let deadline = Instant::now() + cores.longest_pause;
        let mut running = cores.bulk.lock();
        *running -= 1;
        cores.freed.wait_while_until(
            &mut running,
            |others| cores.would_crowd(*others + 1),
            deadline,
        );
        *running += 1;
    }
}

impl Drop for Bulk<'_> {
    fn drop(&mut self) {
        *self.cores.bulk.lock() -= 1;
        self.cores.wake_paused();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn patient(count: usize) -> Cores {
        Cores { longest_pause: Duration::from_secs(3600), ..Cores::new(count) }
    }

    #[test]
    fn bulk_work_pauses_until_urgent_work_ends() {
        let cores = patient(2);
        let (urgent, bulk) = (cores.urgent(2), cores.bulk());
        thread::scope(|scope| {
            let worker = scope.spawn(|| bulk.give_way());
            while *cores.bulk.lock() > 0 {
                assert!(!worker.is_finished());
                thread::yield_now();
            }
            drop(urgent);
        });
        assert_eq!(*cores.bulk.lock(), 1);
    }

    #[test]
    fn bulk_work_keeps_the_cores_that_are_left() {
        let cores = patient(4);
        let (_urgent, first, _second) = (cores.urgent(2), cores.bulk(), cores.bulk());
        first.give_way();
        assert!(!cores.would_crowd(2) && cores.would_crowd(3));
    }

    #[test]
    fn endless_urgent_work_does_not_stop_bulk_work() {
        let cores = Cores::new(1);
        let (_urgent, bulk) = (cores.urgent(1), cores.bulk());
        bulk.give_way();
        assert_eq!(*cores.bulk.lock(), 1);
    }
}
