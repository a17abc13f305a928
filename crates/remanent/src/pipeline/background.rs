//! The threads that take from the queues: one embeds, one runs operations on their intervals,
//! one sweeps out expired conversations, and one feeds a search engine.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle, Thread};
use std::time::Duration;

use remanent_store::{Partition, Store};

use super::chore::Chore;
use super::lane::{Lane, Turn};
use super::lease;
use super::pass::{Pass, Step};
use crate::config::OperationKind;
use crate::model::{Access, Error, ErrorKind, Result};
use crate::pipeline::{Pipeline, Task};
use crate::storage::{FACT_TEXTS, MESSAGE_TEXTS, UNCONSOLIDATED, UNINDEXED};

/// How often to look for embedding that other processes have left.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Stops, after the step that it is on, when dropped.
pub(crate) struct Background {
    stop: Arc<AtomicBool>,
    embedder: Option<JoinHandle<()>>,
    scheduler: Option<JoinHandle<()>>,
    sweeper: Option<JoinHandle<()>>,
    /// It is never waited for.
    feeder: Option<Thread>,
    /// Dropping does not wait for a server's answer. The work is safe to abandon at any point.
    waits: bool,
}

impl Background {
    pub fn start(pipeline: &Pipeline) -> Result<Self> {
        let mut this = Self::idle(pipeline);
        if !pipeline.models.is_without_model() {
            this.embedder = Some(this.spawn(pipeline, "remanent-embed", Hand::embed)?);
        }
        if pipeline.config().facts {
            this.scheduler =
                Some(this.spawn(pipeline, "remanent-facts", |it| it.schedule(&it.pipeline.tasks))?);
        }
        this.sweeper = Some(this.spawn(pipeline, "remanent-sweep", Hand::sweep)?);
        if pipeline.indexes.search.is_some() {
            this.feeder =
                Some(this.spawn(pipeline, "remanent-index", Hand::feed)?.thread().clone());
        }
        Ok(this)
    }

    /// Runs nothing but these tasks.
    pub fn of_tasks(pipeline: &Pipeline, tasks: Vec<Task>) -> Result<Self> {
        let mut this = Self::idle(pipeline);
        this.waits &= !tasks.iter().any(|task| task.is_slow);
        this.scheduler =
            Some(this.spawn(pipeline, "remanent-facts", move |it| it.schedule(&tasks))?);
        Ok(this)
    }

    fn idle(pipeline: &Pipeline) -> Self {
        let waits =
            !pipeline.models.embeds_remotely() && !pipeline.tasks.iter().any(|task| task.is_slow);
        Self {
            stop: Arc::default(),
            embedder: None,
            scheduler: None,
            sweeper: None,
            feeder: None,
            waits,
        }
    }

    fn spawn(
        &self,
        pipeline: &Pipeline,
        name: &str,
        run: impl FnOnce(&Hand) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let hand = Hand { pipeline: pipeline.clone(), stop: Arc::clone(&self.stop) };
        thread::Builder::new().name(name.into()).spawn(move || run(&hand)).map_err(Error::no_thread)
    }

    /// Stops, and waits for whatever is under way.
    pub fn finish(mut self) {
        self.waits = true;
        drop(self);
    }

    pub fn wake(&self) {
        self.embedder.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.feeder.iter().for_each(Thread::unpark);
        let threads: Vec<_> = [self.embedder.take(), self.scheduler.take(), self.sweeper.take()]
            .into_iter()
            .flatten()
            .collect();
        threads.iter().for_each(|thread| thread.thread().unpark());
        // A panic there has been printed already.
        threads.into_iter().filter(|_| self.waits).for_each(|thread| drop(thread.join()));
    }
}

/// What a background thread holds.
struct Hand {
    pipeline: Pipeline,
    stop: Arc<AtomicBool>,
}

impl Hand {
    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn sweep(&self) {
        thread::park_timeout(POLL_INTERVAL);
        while !self.is_stopped() {
            // What fails stays queued, and no read shows it meanwhile.
            let _ = self.pipeline.conversations().sweep_all_tenants();
            thread::park_timeout(POLL_INTERVAL);
        }
    }

    fn feed(&self) {
        let (db, mut lane) = (&self.pipeline.db.unchecked(), Lane::new(POLL_INTERVAL, false));
        let Some(search) = &self.pipeline.indexes.search else { return };
        while !self.is_stopped() {
            // What fails stays noted in the store, and `check` reports it.
            if search.outage().is_none() {
                let _ = search.finish_erasures();
                lane.refill(db.backlog(UNINDEXED).unwrap_or_default());
            }
            while let Some(user) = lane.take(|_| true).filter(|_| !self.is_stopped()) {
                let feed = || search.catch_up(&user, false);
                let turn = match lease::holding(db, &user, "index", feed) {
                    Ok(Some(())) => Turn::Worked,
                    Ok(None) => Turn::Idle,
                    Err(_) if search.outage().is_some() => Turn::Outage,
                    Err(_) => Turn::GaveUp,
                };
                lane.note(user, turn);
            }
            thread::park_timeout(POLL_INTERVAL);
        }
    }

    fn embed(&self) {
        let mut lanes =
            [&MESSAGE_TEXTS, &FACT_TEXTS].map(|it| (it, Lane::new(POLL_INTERVAL, true)));
        while !self.is_stopped() {
            let mut has_worked = false;
            for (texts, lane) in &mut lanes {
                lane.refill(self.pipeline.db.backlog(texts.queue).unwrap_or_default());
                while let Some(user) = lane.take(|_| true).filter(|_| !self.is_stopped()) {
                    let Ok(Some(model)) = self.pipeline.models.own_model() else { break };
                    let turn = self.serve(Chore::Embed(texts, model), &user);
                    has_worked |= turn == Turn::Worked;
                    lane.note(user, turn);
                }
            }
            if !has_worked {
                thread::park_timeout(POLL_INTERVAL);
            }
        }
    }

    /// Gives each user with work one step on a thread of its own, so that neither a bulk import
    /// nor a slow call holds anyone else up.
    fn schedule(&self, tasks: &[Task]) {
        let lane = |task: &Task| Lane::new(task.interval, task.kind == OperationKind::Consolidate);
        let mut lanes: Vec<_> = tasks.iter().map(|task| (Chore::Task(task), lane(task))).collect();
        // Local workers each use every core already.
        let is_slow = tasks.iter().any(|task| task.is_slow);
        let threads = if is_slow { self.pipeline.config().thread_pool_max_workers } else { 1 };
        let (mut busy, mut next) = (HashSet::new(), (0..lanes.len()).cycle());
        let (report, reports) = mpsc::channel::<(usize, Partition, Turn)>();
        thread::scope(|scope| {
            while !self.is_stopped() {
                for (place, user, turn) in reports.try_iter() {
                    busy.remove(&user);
                    lanes[place].1.note(user, turn);
                }
                for (chore, lane) in &mut lanes {
                    if lane.is_due(|user| !busy.contains(user)) {
                        lane.refill(self.pipeline.db.backlog(chore.queue()).unwrap_or_default());
                    }
                }
                while busy.len() < threads
                    && let Some((place, user)) = next.by_ref().take(lanes.len()).find_map(|place| {
                        Some((place, lanes[place].1.take(|user| !busy.contains(user))?))
                    })
                {
                    let (chore, report) = (lanes[place].0, report.clone());
                    let (own, scheduler) = (user.clone(), thread::current());
                    let serve = move || {
                        let turn = self.serve(chore, &own);
                        let _ = report.send((place, own, turn));
                        scheduler.unpark();
                    };
                    if thread::Builder::new().spawn_scoped(scope, serve).is_ok() {
                        busy.insert(user);
                    }
                }
                let waits = lanes.iter().filter_map(|(_, lane)| {
                    lane.wait(|user| busy.len() >= threads && !busy.contains(user))
                });
                thread::park_timeout(waits.min().unwrap_or(POLL_INTERVAL));
            }
        });
    }

    fn serve(&self, chore: Chore<'_>, user: &Partition) -> Turn {
        let least = self.pipeline.config().contextual_msg_min_count as u64;
        let has_enough = || self.pipeline.db.count(user, UNCONSOLIDATED).is_ok_and(|n| n >= least);
        if chore.queue() == UNCONSOLIDATED && least > 1 && !has_enough() {
            return Turn::Idle;
        }
        let pipeline =
            self.pipeline.with_db(self.pipeline.db.with_access(Access::to_tenant(&user.tenant)));
        let mut pass = Pass::new(&pipeline, user, chore, false);
        loop {
            return match pass.step() {
                Ok(Step::Failed(_)) if !self.is_stopped() => continue,
                Ok(Step::Done(_)) => Turn::Worked,
                Ok(Step::GaveUp(_)) => Turn::GaveUp,
                Ok(Step::Stopped(error)) | Err(error) if error.kind() != ErrorKind::Store => {
                    Turn::Outage
                }
                _ => Turn::Idle,
            };
        }
    }
}
