//! The threads that take from the queues: one embeds, and one runs operations on their intervals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use remanent_store::Partition;
use serde_json::Map;

use super::chore::Chore;
use super::pass::{Pass, Step};
use crate::embedding::{FACT_TEXTS, MESSAGE_TEXTS};
use crate::engine::Engine;
use crate::layout::UNCONSOLIDATED;
use crate::workflow::Plan;
use crate::{Error, ErrorKind, Memory, OperationKind, Result};

/// How often to look for embedding that other processes have left.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Stops, after the step that it is on, when dropped.
pub(crate) struct Background {
    stop: Arc<AtomicBool>,
    embedder: Option<JoinHandle<()>>,
    scheduler: Option<JoinHandle<()>>,
    /// Dropping does not wait for a server's answer. The work is safe to abandon at any point.
    waits: bool,
}

impl Background {
    pub fn start(engine: &Arc<Engine>) -> Result<Self> {
        let waits = !engine.embeds_remotely() && !engine.operations.iter().any(|plan| plan.is_slow);
        let mut this = Self { stop: Arc::default(), embedder: None, scheduler: None, waits };
        let spawn = |name: &str, run: fn(&Hand)| {
            let hand = Hand { engine: Arc::clone(engine), stop: Arc::clone(&this.stop) };
            thread::Builder::new()
                .name(name.into())
                .spawn(move || run(&hand))
                .map_err(Error::no_thread)
        };
        if !engine.is_without_model() {
            this.embedder = Some(spawn("remanent-embed", Hand::embed)?);
        }
        if engine.options.config.facts {
            this.scheduler = Some(spawn("remanent-facts", Hand::schedule)?);
        }
        Ok(this)
    }

    pub fn wake(&self) {
        self.embedder.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let threads: Vec<_> =
            self.embedder.take().into_iter().chain(self.scheduler.take()).collect();
        threads.iter().for_each(|thread| thread.thread().unpark());
        // A panic there has been printed already.
        threads.into_iter().filter(|_| self.waits).for_each(|thread| drop(thread.join()));
    }
}

/// What a background thread holds.
struct Hand {
    engine: Arc<Engine>,
    stop: Arc<AtomicBool>,
}

/// How a round went. After a failure the work stays queued, with the cause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Round {
    Idle,
    Worked,
    Outage,
}

/// The wait after a round, which doubles while an outage lasts.
#[derive(Default)]
struct Pause(Duration);

impl Pause {
    fn after(&mut self, round: Round, interval: Duration) -> Duration {
        self.0 = match round {
            Round::Idle => interval,
            Round::Worked => Duration::ZERO,
            Round::Outage => (self.0 * 2).clamp(POLL_INTERVAL, LONGEST_PAUSE).max(interval),
        };
        self.0
    }
}

impl Hand {
    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn sleep_until(&self, time: Instant) {
        while !self.is_stopped() && Instant::now() < time {
            thread::park_timeout(time.saturating_duration_since(Instant::now()));
        }
    }

    fn embed(&self) {
        let mut pause = Pause::default();
        while !self.is_stopped() {
            match self.embed_round().unwrap_or(Round::Idle) {
                Round::Outage => {
                    self.sleep_until(Instant::now() + pause.after(Round::Outage, POLL_INTERVAL));
                }
                round => thread::park_timeout(pause.after(round, POLL_INTERVAL)),
            }
        }
    }

    fn embed_round(&self) -> Result<Round> {
        let mut round = Round::Idle;
        for texts in [&MESSAGE_TEXTS, &FACT_TEXTS] {
            let users = self.engine.store.backlog(texts.queue)?;
            if !users.is_empty()
                && let Some(model) = self.engine.own_model()?
            {
                round = round.max(self.round(Chore::Embed(texts, model), users, 1));
            }
        }
        Ok(round)
    }

    fn schedule(&self) {
        let plans = self.engine.operations.iter().filter(|it| it.kind != OperationKind::Frontend);
        let mut plans: Vec<_> =
            plans.map(|plan| (Instant::now() + plan.interval, plan, Pause::default())).collect();
        while let Some((time, plan, pause)) = plans.iter_mut().min_by_key(|(time, ..)| *time) {
            self.sleep_until(*time);
            if self.is_stopped() {
                return;
            }
            let round = match self.operation_round(plan).unwrap_or(Round::Outage) {
                // Only a backlog of messages is worked off without waiting.
                Round::Worked if plan.kind == OperationKind::Backend => Round::Idle,
                round => round,
            };
            *time = Instant::now() + pause.after(round, plan.interval);
        }
    }

    fn operation_round(&self, plan: &Plan) -> Result<Round> {
        let (store, config, none) = (&self.engine.store, &self.engine.options.config, Map::new());
        let chore = Chore::Operation(plan, &none);
        let mut users = store.backlog(chore.queue())?;
        let least = config.contextual_msg_min_count as u64;
        if chore.queue() == UNCONSOLIDATED && least > 1 {
            users
                .retain(|user| store.count(user, UNCONSOLIDATED).is_ok_and(|count| count >= least));
        }
        Ok(self.round(chore, users, if plan.is_slow { config.thread_pool_max_workers } else { 1 }))
    }

    /// One step for each user, so that a bulk import holds nobody up.
    fn round(&self, chore: Chore<'_>, mut users: Vec<Partition>, threads: usize) -> Round {
        fastrand::shuffle(&mut users);
        let next = AtomicUsize::new(0);
        let serve = || {
            let mut round = Round::Idle;
            while let Some(user) = users.get(next.fetch_add(1, Ordering::Relaxed))
                && round != Round::Outage
                && !self.is_stopped()
            {
                round = round.max(self.serve(chore, user));
            }
            round
        };
        thread::scope(|scope| {
            let others = (1..threads.min(users.len()))
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, serve).ok());
            let others: Vec<_> = others.collect();
            let own = serve();
            others.into_iter().filter_map(|thread| thread.join().ok()).fold(own, Round::max)
        })
    }

    fn serve(&self, chore: Chore<'_>, user: &Partition) -> Round {
        let engine = Arc::clone(&self.engine);
        let memory = Memory { engine, tenant: user.tenant.as_str().into(), background: None };
        let mut pass = Pass::new(&memory, user, chore, false);
        loop {
            return match pass.step() {
                Ok(Step::Failed(_)) if !self.is_stopped() => continue,
                Ok(Step::Done(_)) => Round::Worked,
                Ok(Step::Stopped(error)) | Err(error) if error.kind() != ErrorKind::Store => {
                    Round::Outage
                }
                _ => Round::Idle,
            };
        }
    }
}
