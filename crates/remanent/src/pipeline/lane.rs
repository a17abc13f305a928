//! Whose turn it is at one kind of background work, and who must wait after failures.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use remanent_store::Partition;

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// How a user's turn went. After a failure the work stays queued, with the cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Idle,
    Worked,
    /// Their items keep failing, while others' may not.
    GaveUp,
    Outage,
}

pub(super) struct Lane {
    interval: Duration,
    /// Whether a backlog is worked off without waiting for the interval.
    hurries: bool,
    next_round: Instant,
    /// Those who have not had their turn in this round.
    users: Vec<Partition>,
    outage: Option<Pause>,
    resting: HashMap<Partition, Pause>,
}

/// A wait that doubles each time that it has not helped.
struct Pause {
    delays: ExponentialBackoff,
    end: Instant,
}

impl Pause {
    fn after(last: Option<Self>) -> Self {
        match last {
            // Calls that were under way together fail together.
            Some(last) if last.lasts() => last,
            _ => {
                let first = ExponentialBuilder::new()
                    .with_min_delay(FIRST_PAUSE)
                    .with_max_delay(LONGEST_PAUSE);
                let mut delays = last.map_or(first.without_max_times().build(), |last| last.delays);
                Self { end: Instant::now() + delays.next().unwrap_or(LONGEST_PAUSE), delays }
            }
        }
    }

    fn lasts(&self) -> bool {
        Instant::now() < self.end
    }
}

impl Lane {
    pub fn new(interval: Duration, hurries: bool) -> Self {
        let (next_round, resting) = (Instant::now() + interval, HashMap::new());
        Self { interval, hurries, next_round, users: Vec::new(), outage: None, resting }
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
        self.resting.retain(|_, pause| pause.end.elapsed() < LONGEST_PAUSE);
        let is_down = self.outage.as_ref().is_some_and(Pause::lasts);
        users.retain(|user| !is_down && !self.resting.get(user).is_some_and(Pause::lasts));
        fastrand::shuffle(&mut users);
        self.users = users;
    }

    pub fn take(&mut self, is_free: impl Fn(&Partition) -> bool) -> Option<Partition> {
        let place = self.users.iter().rposition(is_free)?;
        Some(self.users.remove(place))
    }

    pub fn note(&mut self, user: Partition, turn: Turn) {
        // A round may have begun during their turn, which then counts for both.
        if let Some(place) = self.users.iter().position(|other| *other == user) {
            self.users.swap_remove(place);
        }
        match turn {
            Turn::Idle => {}
            Turn::Worked => {
                self.outage = None;
                self.resting.remove(&user);
                if self.hurries {
                    self.next_round = Instant::now();
                }
            }
            Turn::GaveUp => {
                let pause = Pause::after(self.resting.remove(&user));
                self.resting.insert(user, pause);
            }
            Turn::Outage => {
                self.outage = Some(Pause::after(self.outage.take()));
                self.users.clear();
            }
        }
    }
}
