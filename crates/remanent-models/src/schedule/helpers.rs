//! Helper threads that share the steps of one query.
//!
//! A step lasts tens of microseconds, about as long as waking a thread takes, so helpers are woken
//! once for a query and spin between its steps. The calling thread takes any task that no helper
//! has claimed: it never waits for one to wake.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{hint, ptr};

use super::priority::{Cores, UrgentGuard};

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// Helper threads, asleep unless a [`PoolGuard`] exists.
pub(crate) struct HelperPool {
    shared: Arc<Shared>,
    helpers: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    in_use: AtomicBool,
    closed: AtomicBool,
    /// Points to a [`Task`] on the caller's stack while `unfinished` is not zero.
    task: AtomicPtr<()>,
    unclaimed: AtomicUsize,
    unfinished: AtomicUsize,
    panicked: AtomicBool,
}

impl HelperPool {
    /// Starts as many of `helpers` threads as the system allows.
    pub fn new(helpers: usize) -> Self {
        let shared = Arc::new(Shared::default());
        let spawn = |_| {
            let shared = Arc::clone(&shared);
            thread::Builder::new().name("remanent-query".into()).spawn(move || shared.help()).ok()
        };
        Self { helpers: (0..helpers).filter_map(spawn).collect(), shared }
    }

    /// Wakes the helpers, unless another query has them or there are no cores for them.
    pub fn acquire<'a>(&'a self, cores: &'a Cores) -> Option<PoolGuard<'a>> {
        let helpers = self.helpers.len();
        if helpers == 0 || !cores.has_spare(helpers) || self.shared.in_use.swap(true, Acquire) {
            return None;
        }
        let guard = PoolGuard { shared: &self.shared, cores, _claim: cores.urgent(helpers) };
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
        Some(guard)
    }
}

impl Drop for HelperPool {
    fn drop(&mut self) {
        self.shared.closed.store(true, Release);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            // A helper catches its tasks' panics, so there is nothing to report.
            let _ = helper.join();
        }
    }
}

impl Shared {
    fn help(&self) {
        while !self.closed.load(Acquire) {
            if self.in_use.load(Relaxed) {
                self.work();
                spin_while(|| self.unclaimed.load(Relaxed) == 0 && self.in_use.load(Relaxed));
            } else {
                thread::park();
            }
        }
    }

    /// Runs tasks until none is left to claim.
    fn work(&self) {
        while let Ok(left) = self.unclaimed.fetch_update(Acquire, Relaxed, |n| n.checked_sub(1)) {
            // SAFETY: the pointer was stored before the claim could be made, and the caller stays
            // in `for_each` until this task is counted as finished below.
            let task = unsafe { *self.task.load(Relaxed).cast::<Task>() };
            if catch_unwind(AssertUnwindSafe(|| task(left - 1))).is_err() {
                self.panicked.store(true, Relaxed);
            }
            self.unfinished.fetch_sub(1, Release);
        }
    }
}

fn spin_while(waiting: impl Fn() -> bool) {
    // A longer wait suggests that the other thread is queued, perhaps on this very core. Yielding
    // sooner would hand a whole time slice to any other busy process, at every step.
    const MAX_SPIN: Duration = Duration::from_micros(250);

    let start = Instant::now();
    while waiting() {
        if start.elapsed() < MAX_SPIN { hint::spin_loop() } else { thread::yield_now() }
    }
}

/// Exclusive use of a [`HelperPool`], until dropped.
pub(crate) struct PoolGuard<'a> {
    shared: &'a Shared,
    cores: &'a Cores,
    _claim: UrgentGuard<'a>,
}

impl PoolGuard<'_> {
    /// Whether other queries now need the helpers' cores.
    pub fn is_oversubscribed(&self) -> bool {
        self.cores.would_oversubscribe(0)
    }

    /// Calls `task` with each item and its index, on the helpers and this thread.
    pub fn for_each<T: Send>(&mut self, items: &mut [T], task: impl Fn(usize, &mut T) + Sync) {
        let first = AtomicPtr::new(items.as_mut_ptr());
        // SAFETY: each index below `items.len()` is claimed once, so the borrows are disjoint.
        let task: Task = &|index| task(index, unsafe { &mut *first.load(Relaxed).add(index) });
        let shared = self.shared;
        shared.task.store(ptr::from_ref(&task).cast_mut().cast(), Relaxed);
        shared.unfinished.store(items.len(), Relaxed);
        shared.unclaimed.store(items.len(), Release);
        shared.work();
        spin_while(|| shared.unfinished.load(Acquire) > 0);
        assert!(!shared.panicked.swap(false, Relaxed), "a step of the encoder panicked");
    }
}

impl Drop for PoolGuard<'_> {
    fn drop(&mut self) {
        self.shared.in_use.store(false, Release);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_task_runs_exactly_once() {
        let (pool, cores) = (HelperPool::new(3), Cores::new(4));
        let mut totals = [0; 5];
        for _ in 0..200 {
            let mut guard = pool.acquire(&cores).unwrap();
            for _ in 0..10 {
                guard.for_each(&mut totals, |index, total| *total += index + 1);
            }
        }
        assert_eq!(totals, [2000, 4000, 6000, 8000, 10000]);
    }

    #[test]
    fn a_panic_on_a_helper_reaches_the_caller() {
        let (pool, cores, both) = (HelperPool::new(1), Cores::new(2), Barrier::new(2));
        let caller = thread::current().id();
        let mut guard = pool.acquire(&cores).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            guard.for_each(&mut [(), ()], |_, ()| {
                both.wait();
                assert_eq!(thread::current().id(), caller);
            });
        }));
        assert!(outcome.is_err());
    }

    #[test]
    fn helpers_serve_one_query_and_only_on_spare_cores() {
        let (pool, cores) = (HelperPool::new(1), Cores::new(2));
        let _first = cores.urgent(1);
        let bulk = cores.bulk();
        assert!(pool.acquire(&cores).is_none());
        drop(bulk);
        let guard = pool.acquire(&cores).unwrap();
        assert!(!guard.is_oversubscribed() && pool.acquire(&Cores::new(8)).is_none());
        let _second = cores.urgent(1);
        assert!(guard.is_oversubscribed());
        drop(guard);
        assert!(pool.acquire(&cores).is_none());
    }
}
