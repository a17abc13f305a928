//! Does queued work now, for a caller who waits.

use std::collections::BTreeSet;
use std::time::Duration;

use remanent_store::{Order, Partition, Store};

use super::job::{FACTS_LEASE, Job};
use super::queue_run::{QueueRun, Step};
use super::{Pipeline, Report, Task, lease};
use crate::config::OperationKind;
use crate::model::{Error, Notice, NoticeKind, Result, Stage, counted};
use crate::storage::{
    DUE, FACT_TEXTS, MESSAGE_TEXTS, Texts, UNCONSOLIDATED, UNEMBEDDED, UNEMBEDDED_FACTS, UNINDEXED,
};

const WAIT_FOR_OTHERS: Duration = Duration::from_millis(25);
/// An operation that always finds more to do must not block the caller for ever.
const MAX_REPEATS: usize = 1000;

impl Pipeline {
    pub fn settle(&self, user: Option<&str>) -> Result<Vec<Notice>> {
        let user = self.db.access.effective_user(user);
        self.conversations().sweep_with_messages(user)?;
        self.settle_users(&self.users_with_work(user)?)
    }

    pub fn reconsolidate(&self, user: &str) -> Result<Vec<Notice>> {
        let user = self.db.partition(user)?;
        self.queue_again(&user)?;
        self.settle_users(&[user])
    }

    /// The one user, or all of this tenant's who have anything queued.
    pub(super) fn users_with_work(&self, user: Option<&str>) -> Result<Vec<Partition>> {
        if let Some(user) = self.db.access.effective_user(user) {
            return Ok(vec![self.db.partition(user)?]);
        }
        let mut users = BTreeSet::new();
        let unindexed = self.indexes.search.as_ref().map(|_| UNINDEXED);
        for queue in
            [UNEMBEDDED, UNCONSOLIDATED, DUE, UNEMBEDDED_FACTS].into_iter().chain(unindexed)
        {
            users.extend(self.db.backlog(queue)?);
        }
        Ok(users.into_iter().filter(|user| *user.tenant == *self.db.access.tenant).collect())
    }

    pub fn settle_users(&self, users: &[Partition]) -> Result<Vec<Notice>> {
        self.db.access.require_write()?;
        lease::refuse_within_worker()?;
        let mut notices = self.embed_now(&MESSAGE_TEXTS, users)?;
        for task in self.tasks.iter().filter(|_| self.config().facts) {
            if task.kind == OperationKind::Consolidate && !task.is_slow {
                users.iter().try_for_each(|user| self.catch_up_with_fact_model(user))?;
            }
            let mut drained = self.drain(Job::Task(task), users)?;
            notices.append(&mut drained.report.notices);
            notices.extend(drained.unfinished(&format!("`{}`", task.name)));
            if drained.is_stopped {
                break;
            }
        }
        notices.extend(self.embed_now(&FACT_TEXTS, users)?);
        notices.extend(self.indexes.settle_search(users));
        let mut seen = BTreeSet::new();
        notices.retain(|notice| seen.insert(notice.message.clone()));
        Ok(notices)
    }

    /// Without the store's model it leaves the work waiting, and says so.
    pub(super) fn embed_now(
        &self,
        texts: &'static Texts,
        users: &[Partition],
    ) -> Result<Vec<Notice>> {
        let models = &self.models;
        let mut waiting = users.iter().map(|user| self.db.count(user, texts.queue));
        if waiting.find(|count| !matches!(count, Ok(0))).transpose()?.is_none() {
            return Ok(Vec::new());
        }
        let model = match models.model() {
            Ok(model) => model,
            Err(cause) => return Ok(vec![Notice::keywords_only(cause)]),
        };
        if let Some(refusal) = models.adopt_model(model, false)? {
            return Ok(vec![refusal]);
        }
        let drained = self.drain(Job::Embed(texts, model), users)?;
        Ok(Vec::from_iter(models.adopt_model(model, false)?.or(drained.unfinished("vectors"))))
    }

    /// Runs a task for one user, whether or not it is due.
    pub fn run_now(&self, user: &Partition, task: &Task) -> Result<Report> {
        let mut report = Report::default();
        if task.kind == OperationKind::Frontend {
            return self.run_once(user, task, None, &mut report).map(|_| report);
        }
        lease::refuse_within_worker()?;
        if task.kind == OperationKind::Consolidate {
            let mut drained = self.drain(Job::Task(task), std::slice::from_ref(user))?;
            if let Some(error) = drained.error.take_if(|_| drained.is_stopped) {
                return Err(error);
            }
            drained.report.notices.extend(drained.unfinished(&format!("`{}`", task.name)));
            return Ok(drained.report);
        }
        let mut run = || {
            let due = self.db.get_one(user, DUE, &task.name)?;
            self.run_backend(user, task, due.as_ref(), &mut report)
        };
        // A user who does not exist has no lease to take, and nothing to work on.
        while self.db.head(user)?.epoch != 0
            && lease::with_lease(&self.db, user, FACTS_LEASE, &mut run)?.is_none()
        {
            std::thread::sleep(WAIT_FOR_OTHERS);
        }
        Ok(report)
    }

    fn drain(&self, job: Job<'_>, users: &[Partition]) -> Result<Drained> {
        let (db, queue) = (&self.db, job.queue());
        let stage = [(UNEMBEDDED, Stage::Embedding), (UNCONSOLIDATED, Stage::Consolidating)];
        let stage = stage.into_iter().find(|(own, _)| *own == queue).map(|(_, stage)| stage);
        let waiting = users.iter().map(|user| db.count(user, queue));
        let waiting = waiting.collect::<Result<Vec<_>, _>>()?;
        let total = waiting.iter().sum();
        let report = |done| {
            if let Some(stage) = stage.filter(|_| total > 0) {
                self.progress.report(stage, "", done, Some(total));
            }
        };

        let (mut drained, mut before) = (Drained::default(), 0);
        for (user, &waiting) in users.iter().zip(&waiting).filter(|&(_, &waiting)| waiting > 0) {
            let mut run = QueueRun::new(self, user, job, true);
            // Messages that keep arriving must not block the caller for ever.
            let last = db.scan(user, queue, &run.range, Order::Descending, 1)?.pop();
            run.range.end = Some(last.map_or(Vec::new(), |last| [last.key, vec![0]].concat()));
            let (mut done, mut repeats) = (0, 0);
            while !drained.is_stopped && repeats < MAX_REPEATS {
                report(before + waiting.min(done));
                match run.step()? {
                    Step::Idle => break,
                    Step::LeaseHeld => std::thread::sleep(WAIT_FOR_OTHERS),
                    Step::Done(0) => repeats += 1,
                    Step::Done(count) => done += count as u64,
                    Step::Failed(error) => drained.error = Some(error),
                    Step::GaveUp(error) => {
                        drained.error = Some(error);
                        break;
                    }
                    Step::Stopped(error) => {
                        (drained.error, drained.is_stopped) = (Some(error), true)
                    }
                }
            }
            drained.report.results.append(&mut run.report.results);
            drained.report.notices.append(&mut run.report.notices);
            before += waiting;
        }
        report(total);
        if drained.error.is_some() && queue != DUE {
            for user in users {
                drained.left += db.count(user, queue)?;
            }
        }
        drained.noun = if queue == UNEMBEDDED_FACTS { "fact" } else { "message" };
        Ok(drained)
    }
}

/// The combined result of running each user's queue.
#[derive(Default)]
struct Drained {
    report: Report,
    /// The last failure.
    error: Option<Error>,
    is_stopped: bool,
    /// How many items wait after it, and what they are.
    left: u64,
    noun: &'static str,
}

impl Drained {
    fn unfinished(&self, work: &str) -> Option<Notice> {
        let error = self.error.as_ref()?;
        let text = match self.left {
            0 => format!("{work} failed, and will be tried again: {error}"),
            left => format!("{} kept, still waiting for {work}: {error}", counted(left, self.noun)),
        };
        Some(Notice::new(NoticeKind::Unfinished, text))
    }
}
