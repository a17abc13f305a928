//! Lets urgent work (a query) take cores from bulk work (embedding passages).

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// After this long, a paused thread takes one step anyway, so that a steady stream of queries slows
/// bulk work without stopping it.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// Paused threads poll. If a query woke them as it ended, they would often take its core before it
/// had returned, and keep it for a whole time slice.
const POLL: Duration = Duration::from_millis(1);

/// A core stays free for this long after a query: for the rest of its recall, and for the next one.
const LINGER: Duration = Duration::from_millis(10);

/// Counts the threads that are competing for the cores.
pub(crate) struct Cores {
    count: usize,
    longest_pause: Duration,
    linger: Duration,
    urgent: AtomicUsize,
    last_urgent: Mutex<Option<Instant>>,
    /// Threads doing bulk work, less those that have paused.
    bulk: AtomicUsize,
}

impl Cores {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            longest_pause: LONGEST_PAUSE,
            linger: LINGER,
            urgent: AtomicUsize::new(0),
            last_urgent: Mutex::new(None),
            bulk: AtomicUsize::new(0),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Claims cores for work that someone is waiting for. Never blocks.
    pub fn urgent(&self, threads: usize) -> UrgentGuard<'_> {
        self.urgent.fetch_add(threads, Ordering::Relaxed);
        UrgentGuard { cores: self, threads }
    }

    /// Counts this thread as doing bulk work.
    pub fn bulk(&self) -> BulkGuard<'_> {
        self.bulk.fetch_add(1, Ordering::Relaxed);
        BulkGuard { cores: self }
    }

    /// Whether this many more threads would leave urgent work short of cores.
    pub fn would_oversubscribe(&self, threads: usize) -> bool {
        let urgent = self.urgent.load(Ordering::Relaxed);
        urgent > 0 && urgent + threads > self.count
    }

    /// Whether this many more threads would each have a core that nothing else is using.
    pub fn has_spare(&self, threads: usize) -> bool {
        !self.would_oversubscribe(threads + self.bulk.load(Ordering::Relaxed))
    }

    fn has_room_for_bulk(&self, threads: usize) -> bool {
        let is_expected = || self.last_urgent.lock().is_some_and(|at| at.elapsed() < self.linger);
        !self.would_oversubscribe(threads) && (threads < self.count.max(2) || !is_expected())
    }
}

/// A claim on cores, until dropped.
pub(crate) struct UrgentGuard<'a> {
    cores: &'a Cores,
    threads: usize,
}

impl Drop for UrgentGuard<'_> {
    fn drop(&mut self) {
        *self.cores.last_urgent.lock() = Some(Instant::now());
        self.cores.urgent.fetch_sub(self.threads, Ordering::Relaxed);
    }
}

/// One thread's bulk work, until dropped.
pub(crate) struct BulkGuard<'a> {
    cores: &'a Cores,
}

impl BulkGuard<'_> {
    /// Pauses while urgent work needs this thread's core.
    pub fn yield_to_urgent(&self) {
        let cores = self.cores;
        let running = || cores.bulk.load(Ordering::Relaxed);
        if cores.has_room_for_bulk(running()) {
            return;
        }
        let deadline = Instant::now() + cores.longest_pause;
        cores.bulk.fetch_sub(1, Ordering::Relaxed);
        while !cores.has_room_for_bulk(running() + 1) && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        cores.bulk.fetch_add(1, Ordering::Relaxed);
    }
}

impl Drop for BulkGuard<'_> {
    fn drop(&mut self) {
        self.cores.bulk.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_pause_limit(count: usize) -> Cores {
        Cores { longest_pause: Duration::from_secs(3600), ..Cores::new(count) }
    }

    #[test]
    fn bulk_work_pauses_until_urgent_work_ends() {
        let cores = without_pause_limit(2);
        let (urgent, bulk) = (cores.urgent(2), cores.bulk());
        thread::scope(|scope| {
            let worker = scope.spawn(|| bulk.yield_to_urgent());
            while cores.bulk.load(Ordering::Relaxed) > 0 {
                assert!(!worker.is_finished());
                thread::yield_now();
            }
            drop(urgent);
        });
        assert_eq!(cores.bulk.load(Ordering::Relaxed), 1);
    }

    #[test]
    fn bulk_work_keeps_the_cores_that_are_left() {
        let cores = without_pause_limit(4);
        let (_urgent, first, _second) = (cores.urgent(2), cores.bulk(), cores.bulk());
        first.yield_to_urgent();
        assert!(!cores.would_oversubscribe(2) && cores.would_oversubscribe(3));
    }

    #[test]
    fn one_core_is_kept_for_the_next_query_unless_it_is_the_only_one() {
        let [one, four] = [1, 4].map(|count| Cores { linger: Duration::MAX, ..Cores::new(count) });
        assert!(four.has_room_for_bulk(4));
        drop((one.urgent(1), four.urgent(1)));
        assert!(four.has_room_for_bulk(3) && !four.has_room_for_bulk(4));
        assert!(one.has_room_for_bulk(1));
        assert!(Cores { linger: Duration::ZERO, ..four }.has_room_for_bulk(4));
    }

    #[test]
    fn endless_urgent_work_does_not_stop_bulk_work() {
        let cores = Cores::new(1);
        let (_urgent, bulk) = (cores.urgent(1), cores.bulk());
        bulk.yield_to_urgent();
        assert_eq!(cores.bulk.load(Ordering::Relaxed), 1);
    }
}
