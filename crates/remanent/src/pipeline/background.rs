//! The background threads: one embeds, one runs operations on their intervals, one removes expired
//! data, and one updates a search engine's index.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle, Thread};
use std::time::Duration;

use remanent_store::{Partition, Store};

use super::job::Job;
use super::queue_run::{QueueRun, Step};
use super::scheduler::{RunOutcome, UserScheduler};
use super::{Pipeline, Task, lease};
use crate::config::OperationKind;
use crate::model::{Access, Error, ErrorKind, Result};
use crate::storage::{FACT_TEXTS, MESSAGE_TEXTS, UNCONSOLIDATED, UNINDEXED};

/// How often to look for embedding that other processes have left.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Sweeping messages reads from every user who has one that expires, so it is done less often.
const POLLS_PER_MESSAGE_SWEEP: u64 = 30;

/// Dropping it stops each thread after its current step.
pub(crate) struct Background {
    stop: Arc<AtomicBool>,
    /// Every thread but the indexer, which is never joined.
    threads: Vec<JoinHandle<()>>,
    embedder: Option<Thread>,
    indexer: Option<Thread>,
    /// Whether dropping joins the threads. It never waits for a server, and the work is safe to
    /// abandon at any point.
    waits: bool,
}

impl Background {
    pub fn start(pipeline: &Pipeline) -> Result<Self> {
        let mut this = Self::idle(pipeline);
        if !pipeline.models.is_keywords_only() {
            let embedder = this.spawn(pipeline, "remanent-embed", Runner::embed)?;
            this.embedder = Some(embedder.thread().clone());
            this.threads.push(embedder);
        }
        if pipeline.config().facts {
            let schedule = |runner: &Runner| runner.schedule(&runner.pipeline.tasks, None);
            this.threads.push(this.spawn(pipeline, "remanent-facts", schedule)?);
        }
        this.threads.push(this.spawn(pipeline, "remanent-sweep", Runner::sweep)?);
        if pipeline.indexes.search.is_some() {
            let indexer = this.spawn(pipeline, "remanent-index", Runner::index)?;
            this.indexer = Some(indexer.thread().clone());
        }
        Ok(this)
    }

    /// Runs only these tasks, and only for the pipeline's tenant.
    pub fn of_tasks(pipeline: &Pipeline, tasks: Vec<Task>) -> Result<Self> {
        let mut this = Self::idle(pipeline);
        this.waits &= !tasks.iter().any(|task| task.is_slow);
        this.threads.push(this.spawn(pipeline, "remanent-facts", move |it| {
            it.schedule(&tasks, Some(&it.pipeline.db.access.tenant))
        })?);
        Ok(this)
    }

    fn idle(pipeline: &Pipeline) -> Self {
        let waits =
            !pipeline.models.embeds_remotely() && !pipeline.tasks.iter().any(|task| task.is_slow);
        Self { stop: Arc::default(), threads: Vec::new(), embedder: None, indexer: None, waits }
    }

    fn spawn(
        &self,
        pipeline: &Pipeline,
        name: &str,
        run: impl FnOnce(&Runner) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let runner = Runner { pipeline: pipeline.clone(), stop: Arc::clone(&self.stop) };
        thread::Builder::new()
            .name(name.into())
            .spawn(move || run(&runner))
            .map_err(Error::no_thread)
    }

    /// Stops, and waits for whatever is under way.
    pub fn finish(mut self) {
        self.waits = true;
        drop(self);
    }

    pub fn wake(&self) {
        self.embedder.iter().for_each(Thread::unpark);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.indexer.iter().for_each(Thread::unpark);
        self.threads.iter().for_each(|thread| thread.thread().unpark());
        // A panic there has been printed already.
        self.threads.drain(..).filter(|_| self.waits).for_each(|thread| drop(thread.join()));
    }
}

struct Runner {
    pipeline: Pipeline,
    stop: Arc<AtomicBool>,
}

impl Runner {
    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn sweep(&self) {
        let (conversations, mut applied) = (self.pipeline.conversations(), None);
        for round in 0.. {
            thread::park_timeout(POLL_INTERVAL);
            if self.is_stopped() {
                break;
            }
            // What fails stays queued, and no read shows it meanwhile.
            let _ = conversations.sweep_all_tenants();
            if round % POLLS_PER_MESSAGE_SWEEP == 0 {
                let _ = conversations.expire_messages_of(None);
                let oldest_kept = conversations.oldest_kept();
                if applied != oldest_kept && conversations.forget_old_of(None).is_ok() {
                    applied = oldest_kept;
                }
            }
        }
    }

    fn index(&self) {
        let (db, mut scheduler) =
            (&self.pipeline.db.unchecked(), UserScheduler::new(POLL_INTERVAL, false));
        let Some(search) = &self.pipeline.indexes.search else { return };
        while !self.is_stopped() {
            // What fails stays recorded in the store, and `check` reports it.
            if search.outage().is_none() {
                let _ = search.finish_erasures();
                scheduler.refill(db.backlog(UNINDEXED).unwrap_or_default());
            }
            while let Some(user) = scheduler.take(|_| true).filter(|_| !self.is_stopped()) {
                let sync = || search.sync(&user, false);
                let outcome = match lease::with_lease(db, &user, "index", sync) {
                    Ok(Some(())) => RunOutcome::Worked,
                    Ok(None) => RunOutcome::Idle,
                    Err(_) if search.outage().is_some() => RunOutcome::Outage,
                    Err(_) => RunOutcome::GaveUp,
                };
                scheduler.record(user, outcome);
            }
            thread::park_timeout(POLL_INTERVAL);
        }
    }

    fn embed(&self) {
        let mut schedulers =
            [&MESSAGE_TEXTS, &FACT_TEXTS].map(|it| (it, UserScheduler::new(POLL_INTERVAL, true)));
        while !self.is_stopped() {
            let mut has_worked = false;
            for (texts, scheduler) in &mut schedulers {
                scheduler.refill(self.pipeline.db.backlog(texts.queue).unwrap_or_default());
                while let Some(user) = scheduler.take(|_| true).filter(|_| !self.is_stopped()) {
                    let Ok(Some(model)) = self.pipeline.models.store_model() else { break };
                    let outcome = self.serve(Job::Embed(texts, model), &user);
                    has_worked |= outcome == RunOutcome::Worked;
                    scheduler.record(user, outcome);
                }
            }
            if !has_worked {
                thread::park_timeout(POLL_INTERVAL);
            }
        }
    }

    /// Gives each user with work one step on a thread of its own, so that neither a bulk import
    /// nor a slow call holds anyone else up.
    fn schedule(&self, tasks: &[Task], tenant: Option<&str>) {
        let scheduler = |task: &Task| {
            UserScheduler::new(task.interval, task.kind == OperationKind::Consolidate)
        };
        let mut schedulers: Vec<_> =
            tasks.iter().map(|task| (Job::Task(task), scheduler(task))).collect();
        // Local workers each use every core already.
        let is_slow = tasks.iter().any(|task| task.is_slow);
        let threads = if is_slow { self.pipeline.config().thread_pool_max_workers } else { 1 };
        let (mut busy, mut next) = (HashSet::new(), (0..schedulers.len()).cycle());
        let (report, reports) = mpsc::channel::<(usize, Partition, RunOutcome)>();
        thread::scope(|scope| {
            while !self.is_stopped() {
                for (place, user, outcome) in reports.try_iter() {
                    busy.remove(&user);
                    schedulers[place].1.record(user, outcome);
                }
                for (job, scheduler) in &mut schedulers {
                    if scheduler.is_due(|user| !busy.contains(user)) {
                        let mut users = self.pipeline.db.backlog(job.queue()).unwrap_or_default();
                        users.retain(|user| tenant.is_none_or(|tenant| user.tenant == tenant));
                        scheduler.refill(users);
                    }
                }
                while busy.len() < threads
                    && let Some((place, user)) =
                        next.by_ref().take(schedulers.len()).find_map(|place| {
                            Some((place, schedulers[place].1.take(|user| !busy.contains(user))?))
                        })
                {
                    let (job, report) = (schedulers[place].0, report.clone());
                    let (own, scheduler) = (user.clone(), thread::current());
                    let serve = move || {
                        let outcome = self.serve(job, &own);
                        let _ = report.send((place, own, outcome));
                        scheduler.unpark();
                    };
                    if thread::Builder::new().spawn_scoped(scope, serve).is_ok() {
                        busy.insert(user);
                    }
                }
                let waits = schedulers.iter().filter_map(|(_, scheduler)| {
                    scheduler.wait(|user| busy.len() >= threads && !busy.contains(user))
                });
                thread::park_timeout(waits.min().unwrap_or(POLL_INTERVAL));
            }
        });
    }

    fn serve(&self, job: Job<'_>, user: &Partition) -> RunOutcome {
        let least = self.pipeline.config().contextual_msg_min_count as u64;
        let has_enough = || self.pipeline.db.count(user, UNCONSOLIDATED).is_ok_and(|n| n >= least);
        if job.queue() == UNCONSOLIDATED && least > 1 && !has_enough() {
            return RunOutcome::Idle;
        }
        let pipeline =
            self.pipeline.with_db(self.pipeline.db.with_access(Access::to_tenant(&user.tenant)));
        let mut run = QueueRun::new(&pipeline, user, job, false);
        loop {
            return match run.step() {
                Ok(Step::Failed(_)) if !self.is_stopped() => continue,
                Ok(Step::Done(_)) => RunOutcome::Worked,
                Ok(Step::GaveUp(_)) => RunOutcome::GaveUp,
                Ok(Step::Stopped(error)) | Err(error) if error.kind() != ErrorKind::Store => {
                    RunOutcome::Outage
                }
                _ => RunOutcome::Idle,
            };
        }
    }
}
