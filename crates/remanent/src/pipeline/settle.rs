//! Does queued work now, for a caller who waits.

use std::collections::BTreeSet;
use std::time::Duration;

use remanent_store::{Batch, Condition, KeyRange, Order, Partition};
use serde_json::{Map, Value};

use super::chore::{Chore, FACTS_LEASE};
use super::lease;
use super::pass::{Pass, Step};
use crate::compat::memoryscope::{Answer, Plan, refuse_within_worker};
use crate::memory::Memory;
use crate::model::{Error, Notice, NoticeKind, Result, Role, Stage, counted};
use crate::storage::{
    self, DUE, FACT_TEXTS, MESSAGE_TEXTS, MESSAGES, Retry, Texts, UNCONSOLIDATED, UNEMBEDDED,
    UNEMBEDDED_FACTS, UNINDEXED,
};

const WAIT_FOR_OTHERS: Duration = Duration::from_millis(25);
/// An operation that always finds more to do must not keep the caller for ever.
const MOST_REPEATS: usize = 1000;

impl Memory {
    /// Finishes the work that follows a write, for one user or for all: vectors, facts, the profile
    /// and a search engine's index. It tries everything once, even what has failed lately, and sweeps
    /// out expired conversations.
    ///
    /// What cannot be done now stays queued, and the notices say why. [`outcomes`](Self::outcomes)
    /// and [`unfinished`](Self::unfinished) name the messages.
    pub fn settle(&self, user: Option<&str>) -> Result<Vec<Notice>> {
        let user = self.narrowed(user);
        match user {
            Some(user) => self.engine.expire(&self.partition(user)?)?,
            None => self.registry().sweep()?,
        }
        self.settle_users(&self.users_with_work(user)?)
    }

    /// Reads a user's messages for facts again, such as with a better LLM, and settles. Facts that
    /// are there already stay as they are, and are not repeated.
    pub fn reconsolidate(&self, user: &str) -> Result<Vec<Notice>> {
        let (store, user) = (&*self.engine.store, self.partition(user)?);
        let again = Retry { again: true, ..Retry::default() }.encode();
        storage::for_each_page(store, &user, MESSAGES, KeyRange::default(), |records| {
            self.engine.transact(|| {
                let (mut batch, epoch) = (Batch::new(user.clone()), store.head(&user)?.epoch);
                batch.conditions.push(Condition::Epoch(epoch));
                for record in records {
                    if storage::decode_message(&user, record).is_ok_and(|it| it.role == Role::User)
                    {
                        batch.put(UNCONSOLIDATED, &*record.key, &*again);
                    }
                }
                Ok(((epoch != 0 && !batch.writes.is_empty()).then_some(batch), ()))
            })
        })?;
        self.settle_users(&[user])
    }

    /// The one user, or all of this tenant's who have anything queued.
    pub(super) fn users_with_work(&self, user: Option<&str>) -> Result<Vec<Partition>> {
        if let Some(user) = self.narrowed(user) {
            return Ok(vec![self.partition(user)?]);
        }
        let mut users = BTreeSet::new();
        let unindexed = self.engine.search.as_ref().map(|_| UNINDEXED);
        for queue in
            [UNEMBEDDED, UNCONSOLIDATED, DUE, UNEMBEDDED_FACTS].into_iter().chain(unindexed)
        {
            users.extend(self.engine.store.backlog(queue)?);
        }
        Ok(users.into_iter().filter(|user| *user.tenant == *self.tenant).collect())
    }

    pub(crate) fn settle_users(&self, users: &[Partition]) -> Result<Vec<Notice>> {
        refuse_within_worker()?;
        let mut notices = self.embed_now(&MESSAGE_TEXTS, users)?;
        let (plans, none) = (self.engine.operations.unasked(), Map::new());
        for plan in plans.filter(|_| self.engine.options.config.facts) {
            let mut drained = self.drain(Chore::Operation(plan, &none), users)?;
            notices.append(&mut drained.answer.notices);
            notices.extend(drained.unfinished(&format!("`{}`", plan.name)));
            if drained.is_stopped {
                break;
            }
        }
        notices.extend(self.embed_now(&FACT_TEXTS, users)?);
        notices.extend(self.engine.settle_search(users));
        let mut seen = BTreeSet::new();
        notices.retain(|notice| seen.insert(notice.message.clone()));
        Ok(notices)
    }

    /// Without the store's model it leaves the work waiting, and says so.
    pub(crate) fn embed_now(
        &self,
        texts: &'static Texts,
        users: &[Partition],
    ) -> Result<Vec<Notice>> {
        let engine = &self.engine;
        let mut waiting = users.iter().map(|user| engine.store.count(user, texts.queue));
        if waiting.find(|count| !matches!(count, Ok(0))).transpose()?.is_none() {
            return Ok(Vec::new());
        }
        let model = match engine.model() {
            Ok(model) => model,
            Err(cause) => return Ok(vec![Notice::keywords_only(cause)]),
        };
        if let Some(refusal) = engine.adopt_model(model, false)? {
            return Ok(vec![refusal]);
        }
        let drained = self.drain(Chore::Embed(texts, model), users)?;
        Ok(engine
            .adopt_model(model, false)?
            .or(drained.unfinished("vectors"))
            .into_iter()
            .collect())
    }

    pub(crate) fn consolidate_now(
        &self,
        user: &Partition,
        plan: &Plan,
        arguments: &Map<String, Value>,
    ) -> Result<Answer> {
        refuse_within_worker()?;
        let chore = Chore::Operation(plan, arguments);
        let mut drained = self.drain(chore, std::slice::from_ref(user))?;
        if let Some(error) = drained.error.take_if(|_| drained.is_stopped) {
            return Err(error);
        }
        drained.answer.notices.extend(drained.unfinished(&format!("`{}`", plan.name)));
        Ok(drained.answer)
    }

    /// Runs a background operation whether or not it is due.
    pub(crate) fn run_backend_now(
        &self,
        user: &Partition,
        plan: &Plan,
        arguments: &Map<String, Value>,
    ) -> Result<Answer> {
        refuse_within_worker()?;
        let (store, mut answer) = (&*self.engine.store, Answer::default());
        let mut run = || {
            let due = storage::get_one(store, user, DUE, &plan.name)?;
            self.run_backend(user, plan, arguments, due.as_ref(), &mut answer)
        };
        // Someone who does not exist has no lease to take, and nothing to work on.
        while store.head(user)?.epoch != 0
            && lease::holding(store, user, FACTS_LEASE, &mut run)?.is_none()
        {
            std::thread::sleep(WAIT_FOR_OTHERS);
        }
        Ok(answer)
    }

    fn drain(&self, chore: Chore<'_>, users: &[Partition]) -> Result<Drained> {
        let (store, queue) = (&*self.engine.store, chore.queue());
        let stage = [(UNEMBEDDED, Stage::Embedding), (UNCONSOLIDATED, Stage::Consolidating)];
        let stage = stage.into_iter().find(|(own, _)| *own == queue).map(|(_, stage)| stage);
        let waiting = users.iter().map(|user| store.count(user, queue));
        let waiting = waiting.collect::<Result<Vec<_>, _>>()?;
        let total = waiting.iter().sum();
        let report = |done| {
            if let Some(stage) = stage.filter(|_| total > 0) {
                self.engine.options.progress.report(stage, "", done, Some(total));
            }
        };

        let (mut drained, mut before) = (Drained::default(), 0);
        for (user, &waiting) in users.iter().zip(&waiting).filter(|&(_, &waiting)| waiting > 0) {
            let mut pass = Pass::new(self, user, chore, true);
            // Messages that keep arriving must not keep the caller for ever.
            let last = store.scan(user, queue, &pass.range, Order::Descending, 1)?.pop();
            pass.range.end = Some(last.map_or(Vec::new(), |last| [last.key, vec![0]].concat()));
            let (mut done, mut repeats) = (0, 0);
            while !drained.is_stopped && repeats < MOST_REPEATS {
                report(before + waiting.min(done));
                match pass.step()? {
                    Step::Idle => break,
                    Step::Taken => std::thread::sleep(WAIT_FOR_OTHERS),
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
            drained.answer.append(pass.answer);
            before += waiting;
        }
        report(total);
        if drained.error.is_some() && queue != DUE {
            for user in users {
                drained.left += store.count(user, queue)?;
            }
        }
        drained.noun = if queue == UNEMBEDDED_FACTS { "fact" } else { "message" };
        Ok(drained)
    }
}

/// What came of a pass for each user.
#[derive(Default)]
struct Drained {
    answer: Answer,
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
