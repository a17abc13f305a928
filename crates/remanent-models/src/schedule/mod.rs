//! CPU scheduling: batches are spread over threads, and queries have priority.

mod helpers;
mod priority;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub(crate) use helpers::{HelperPool, PoolGuard};
pub(crate) use priority::{BulkGuard, Cores};

/// The cores of this process, which all models share.
pub(crate) static CORES: LazyLock<Cores> =
    LazyLock::new(|| Cores::new(thread::available_parallelism().map_or(1, NonZeroUsize::get)));

/// How one forward pass shares the machine.
pub(crate) enum Execution<'a> {
    /// On this thread, without pause.
    Serial,
    /// On this thread, pausing for urgent work.
    Preemptible(BulkGuard<'a>),
    /// With helper threads, for as long as there are cores for them.
    Parallel(PoolGuard<'a>),
}

impl Execution<'_> {
    /// Called between steps of a fraction of a millisecond.
    pub fn yield_to_urgent(&mut self) {
        match self {
            Self::Preemptible(bulk) => bulk.yield_to_urgent(),
            Self::Parallel(guard) if guard.is_oversubscribed() => *self = Self::Serial,
            Self::Parallel(_) | Self::Serial => {}
        }
    }
}

/// Maps `items` on up to `threads` threads, this one included, and keeps their order. Each thread
/// has a state of its own, made by `start`.
pub(crate) fn parallel_map<T: Sync, State, R: Send>(
    items: &[T],
    threads: usize,
    start: impl Fn() -> State + Sync,
    map: impl Fn(&mut State, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut state = start();
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, map(&mut state, item)));
        }
    };
    let mut done = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let others: Vec<_> = (1..threads.min(items.len()))
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let mut done = work();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
