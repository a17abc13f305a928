//! Waiting for a partition to change.

use std::thread;
use std::time::{Duration, Instant};

/// The polling interval for a back end that cannot push notifications.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Tells a reader when to ask for [`changes`](crate::Store::changes). It is only a hint: it carries
/// no data, it may be spurious, and one may stand for many batches.
pub trait Watch: Send {
    /// Returns `true` as soon as a [notifying](crate::Batch::notifies) batch or an
    /// [`erase`](crate::Store::erase) may have happened since the last `true`, or since the watch
    /// began, and `false` after `timeout`.
    ///
    /// It never fails. A lost connection is reopened, and counts as a hint. Detecting the loss can
    /// take long, so a reader should also poll occasionally.
    fn wait(&mut self, timeout: Duration) -> bool;
}

/// Gives a hint every [`POLL_INTERVAL`].
pub(crate) struct Polling {
    pub last_hint: Instant,
}

impl Watch for Polling {
    fn wait(&mut self, timeout: Duration) -> bool {
        let until_due = POLL_INTERVAL.saturating_sub(self.last_hint.elapsed());
        thread::sleep(until_due.min(timeout));
        let due = until_due <= timeout;
        if due {
            self.last_hint = Instant::now();
        }
        due
    }
}
