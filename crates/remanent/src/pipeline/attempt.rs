//! One attempt at a task: the transaction and the notices that its steps share.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use remanent_store::{Batch, Partition};
use serde_json::Value;

use super::steps::MessageReading;
use super::{Pipeline, Task, lease};
use crate::features::facts::{Depth, FactTransaction, KeyedFact};
use crate::inference::{Llm, LlmClient, Replies};
use crate::model::{Error, ErrorKind, Notice, Result, Sanitised};
use crate::storage::{FactKey, FactScope, MessageKey, StoredFact};

pub(crate) type QueuedMessage = (MessageKey, Arc<Sanitised>);

/// An attempt is repeated if another writer changes the user's facts first. Concurrent steps may
/// share it.
pub(crate) struct Attempt<'a> {
    pub pipeline: &'a Pipeline,
    pub user: &'a Partition,
    pub task: &'a Task,
    /// The scope of the facts that a background task works on.
    pub(super) scope: Option<FactScope>,
    replies: &'a Replies,
    pub notices: Mutex<Vec<Notice>>,
    tx: Mutex<Option<FactTransaction<'a>>>,
    /// Never held while another lock is taken.
    pub(super) state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    /// Each new fact that was a repeat, and the fact that it was merged into.
    merged: HashMap<FactKey, FactKey>,
    /// A step selected only part of the pending facts.
    pub has_more: bool,
    to_forget: Vec<FactKey>,
    /// What the local reader has made of each message, which several steps need.
    pub readings: HashMap<MessageKey, Arc<MessageReading>>,
}

/// An attempt that is ready to commit.
pub(crate) struct Finished {
    pub(super) batch: Option<Batch>,
    pub(super) result: Value,
    pub(super) notices: Vec<Notice>,
    pub(super) has_more: bool,
    pub(super) to_forget: Vec<FactKey>,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        pipeline: &'a Pipeline,
        user: &'a Partition,
        task: &'a Task,
        scope: Option<FactScope>,
        replies: &'a Replies,
    ) -> Self {
        let (notices, tx, state) = Default::default();
        Self { pipeline, user, task, scope, replies, notices, tx, state }
    }

    /// The changes to facts, begun when they are first needed.
    pub fn transaction(&self) -> Result<MappedMutexGuard<'_, FactTransaction<'a>>> {
        let mut held = self.tx.lock();
        let tx = match held.take() {
            Some(tx) => tx,
            None => FactTransaction::new(self.pipeline.facts(), self.user)?,
        };
        Ok(MutexGuard::map(held, |held| held.insert(tx)))
    }

    /// `result` is for a caller who waits. Only changes that were staged are committed.
    pub fn finish(self, result: Value) -> Result<Finished> {
        let batch = self.tx.into_inner().map(|tx| tx.batch()).transpose()?;
        let State { has_more, to_forget, .. } = self.state.into_inner();
        Ok(Finished { batch, result, notices: self.notices.into_inner(), has_more, to_forget })
    }

    /// Returns true if the fact is of the subject and agent that this attempt is for.
    pub fn covers(&self, fact: &StoredFact) -> bool {
        self.scope.as_ref().is_none_or(|scope| fact.belongs_to(scope))
    }

    /// Compares the new facts with the stored ones, without an LLM.
    pub fn reconcile(&self, depth: Depth) -> Result<()> {
        let merged = self.transaction()?.reconcile(depth);
        self.state.lock().merged.extend(merged);
        Ok(())
    }

    /// The keys without repeats, with each merged fact replaced by its original.
    pub fn resolve(&self, keys: &[FactKey]) -> Vec<FactKey> {
        let (state, mut seen) = (self.state.lock(), HashSet::new());
        let keys = keys.iter().map(|key| *state.merged.get(key).unwrap_or(key));
        keys.filter(|&key| seen.insert(key)).collect()
    }

    /// Those of the facts that still hold, oldest first.
    pub fn current(&self, keys: &[FactKey]) -> Result<Vec<KeyedFact>> {
        let (keys, tx) = (self.resolve(keys), self.transaction()?);
        let mut facts: Vec<_> = keys.into_iter().filter_map(|it| Some((it, tx.get(it)?))).collect();
        facts.retain(|(_, fact)| fact.holds_at(tx.as_of()));
        facts.sort_by_key(|(key, fact)| (fact.last_position(), *key));
        Ok(facts)
    }

    /// Merges repeats, and stages the changes to some facts or to all.
    pub fn store(&self, keys: Option<&[FactKey]>) -> Result<()> {
        self.reconcile(Depth::Repeats)?;
        let keys = keys.map(|keys| self.resolve(keys));
        self.transaction()?.stage(keys);
        Ok(())
    }

    /// Erases a fact after the commit. Erasing it sooner would make the commit conflict.
    pub fn forget_later(&self, key: FactKey) {
        self.state.lock().to_forget.push(key);
    }

    /// Erases facts at once. That starts a new epoch, so the changes so far are dropped.
    pub fn forget_now(&self, keys: &[FactKey]) -> Result<()> {
        self.pipeline.eraser()?.forget_facts(self.user, keys)?;
        *self.tx.lock() = None;
        Ok(())
    }

    /// A client for asking the LLM about these texts, which are of this subject.
    pub fn client<'s>(
        &'s self,
        llm: &'s Llm,
        subject: Option<&'s str>,
        texts: impl IntoIterator<Item = &'s str>,
    ) -> LlmClient<'s> {
        LlmClient {
            llm,
            language: self.pipeline.config().language_for(texts),
            name: subject.filter(|&subject| subject != self.user.user),
            notices: &self.notices,
            replies: self.replies,
        }
    }

    /// Runs a step and records its time. A panic fails this attempt, and not the thread that serves
    /// every user.
    pub fn timed<T>(&self, step: &str, run: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let done = catch_unwind(AssertUnwindSafe(run));
        self.pipeline.models.llms.monitor.ran(step, start.elapsed());
        done.unwrap_or_else(|_| Err(panicked(step)))
    }

    /// Runs `run` for each branch: on threads if the task is slow, and otherwise in turn, since
    /// local models use every core already.
    pub fn concurrently<B: Sync, T: Send>(
        &self,
        branches: &[B],
        run: impl Fn(&B) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let on_this_thread = if self.task.is_slow { branches.len().min(1) } else { branches.len() };
        let (here, others) = branches.split_at(on_this_thread);
        let (run, holds_lease) = (&run, lease::is_held());
        thread::scope(|scope| {
            let spawn = |branch| {
                thread::Builder::new()
                    .spawn_scoped(scope, move || lease::with_held_flag(holds_lease, || run(branch)))
            };
            let threads: Vec<_> = others.iter().map(spawn).collect();
            let mut results: Vec<_> = here.iter().map(run).collect();
            results.extend(threads.into_iter().map(|thread| {
                let joined = thread.map_err(Error::no_thread)?.join();
                joined.unwrap_or_else(|_| Err(panicked("a branch")))
            }));
            results.into_iter().collect()
        })
    }
}

fn panicked(step: &str) -> Error {
    Error::new(ErrorKind::Worker, format!("the worker `{step}` panicked"))
}
