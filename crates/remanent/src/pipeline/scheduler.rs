//! Schedules users for one kind of background work, with back-off after failures.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use remanent_store::Partition;

const FIRST_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY: Duration = Duration::from_secs(60);

/// The outcome of a user's turn. After a failure the work stays queued, with the cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunOutcome {
    Idle,
    Worked,
    /// Their items keep failing, while others' may not.
    GaveUp,
    Outage,
}

pub(super) struct UserScheduler {
    interval: Duration,
    /// Whether a backlog is worked off without waiting for the interval.
    drains_backlog: bool,
    next_round: Instant,
    /// Those who have not had their turn in this round.
    users: Vec<Partition>,
    outage: Option<Backoff>,
    backed_off: HashMap<Partition, Backoff>,
}

/// An exponential back-off.
struct Backoff {
    delays: ExponentialBackoff,
    end: Instant,
}

impl Backoff {
    fn after(last: Option<Self>) -> Self {
        match last {
            // Concurrent calls fail together, and count as one failure.
            Some(last) if last.is_active() => last,
            _ => {
                let first = ExponentialBuilder::new()
                    .with_min_delay(FIRST_DELAY)
                    .with_max_delay(LONGEST_DELAY);
                let mut delays = last.map_or(first.without_max_times().build(), |last| last.delays);
                Self { end: Instant::now() + delays.next().unwrap_or(LONGEST_DELAY), delays }
            }
        }
    }

    fn is_active(&self) -> bool {
        Instant::now() < self.end
    }
}

impl UserScheduler {
    pub fn new(interval: Duration, drains_backlog: bool) -> Self {
        let (next_round, backed_off) = (Instant::now() + interval, HashMap::new());
        Self { interval, drains_backlog, next_round, users: Vec::new(), outage: None, backed_off }
    }

    /// Whether a round should start: it is time, and the last has nobody left who `is_free`.
    pub fn is_due(&self, is_free: impl Fn(&Partition) -> bool) -> bool {
        self.next_round <= Instant::now() && !self.users.iter().any(is_free)
    }

    /// The time to the next round, unless someone in this one `is_held_up`.
    pub fn wait(&self, is_held_up: impl Fn(&Partition) -> bool) -> Option<Duration> {
        let wait = self.next_round.saturating_duration_since(Instant::now());
        Some(wait).filter(|_| !self.users.iter().any(is_held_up))
    }

    /// Starts a round for the users who have work.
    pub fn refill(&mut self, mut users: Vec<Partition>) {
        self.next_round = Instant::now() + self.interval;
        self.backed_off.retain(|_, backoff| backoff.end.elapsed() < LONGEST_DELAY);
        let is_down = self.outage.as_ref().is_some_and(Backoff::is_active);
        users.retain(|user| !is_down && !self.backed_off.get(user).is_some_and(Backoff::is_active));
        fastrand::shuffle(&mut users);
        self.users = users;
    }

    pub fn take(&mut self, is_free: impl Fn(&Partition) -> bool) -> Option<Partition> {
        let place = self.users.iter().rposition(is_free)?;
        Some(self.users.remove(place))
    }

    pub fn record(&mut self, user: Partition, outcome: RunOutcome) {
        // A round may have begun during their turn, which then counts for both.
        if let Some(place) = self.users.iter().position(|other| *other == user) {
            self.users.swap_remove(place);
        }
        match outcome {
            RunOutcome::Idle => {}
            RunOutcome::Worked => {
                self.outage = None;
                self.backed_off.remove(&user);
                if self.drains_backlog {
                    self.next_round = Instant::now();
                }
            }
            RunOutcome::GaveUp => {
                let backoff = Backoff::after(self.backed_off.remove(&user));
                self.backed_off.insert(user, backoff);
            }
            RunOutcome::Outage => {
                self.outage = Some(Backoff::after(self.outage.take()));
                self.users.clear();
            }
        }
    }
}
