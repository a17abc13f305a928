//! Runs a task, and commits its changes in one batch with the queue entries that they finish.
//!
//! So a crash leaves either the facts or the queued work, and two processes cannot both commit it.

use std::collections::BTreeSet;
use std::sync::Arc;

use remanent_store::{Batch, Partition, Record};
use serde_json::Value;

use super::{Attempt, Finished, Pipeline, Task};
use crate::inference::Replies;
use crate::model::{ErrorKind, Notice, Result, Role, Sanitised};
use crate::storage::{self, DUE, FactScope, MESSAGES, MessageKey, Retry, UNCONSOLIDATED};

/// The results and notices of a task's committed attempts.
#[derive(Default)]
pub(crate) struct Report {
    pub results: Vec<Value>,
    pub notices: Vec<Notice>,
}

impl Pipeline {
    /// Runs a task once, as a transaction. Returns true if it made progress and left work undone.
    pub(super) fn run_once(
        &self,
        user: &Partition,
        task: &Task,
        scope: Option<FactScope>,
        report: &mut Report,
    ) -> Result<bool> {
        self.commit(user, task, scope, report, |attempt| task.procedure.run(attempt, Vec::new()))
    }

    fn commit(
        &self,
        user: &Partition,
        task: &Task,
        scope: Option<FactScope>,
        report: &mut Report,
        mut run: impl FnMut(Attempt<'_>) -> Result<Finished>,
    ) -> Result<bool> {
        let replies = Replies::default();
        let mut done = self.db.transact(|| {
            let mut done = run(Attempt::new(self, user, task, scope.clone(), &replies))?;
            let mut batch = done.batch.take().filter(|batch| !batch.writes.is_empty());
            if let Some(batch) = &mut batch {
                self.facts().queue_dependents(batch, Some(&task.name));
            }
            done.has_more &= batch.is_some();
            Ok((batch, done))
        })?;
        if !done.to_forget.is_empty() {
            let cached = self.indexes.load_facts(user)?;
            done.to_forget.retain(|&key| cached.facts.read().get(key).is_some());
        }
        if !done.to_forget.is_empty() {
            self.eraser()?.forget_facts(user, &done.to_forget)?;
        }
        report.results.push(done.result);
        report.notices.append(&mut done.notices);
        Ok(done.has_more)
    }

    /// Consolidates queued messages: one transaction for each speaker and agent.
    pub(super) fn consolidate(
        &self,
        user: &Partition,
        task: &Task,
        queued: &[Record],
        report: &mut Report,
    ) -> Result<()> {
        let mut keys = MessageKey::of_records(queued)?;
        while !keys.is_empty() {
            let mut rest = Vec::new();
            self.commit(user, task, None, report, |attempt| {
                let done;
                (done, rest) = self.consolidate_one(attempt, &keys)?;
                Ok(done)
            })?;
            keys = rest;
        }
        if task.is_slow {
            return Ok(());
        }
        self.note_missing_fact_model(user)?;
        self.catch_up_with_fact_model(user)
    }

    /// Consolidates the messages of the first message's speaker. Also returns the other speakers'.
    fn consolidate_one(
        &self,
        mut attempt: Attempt<'_>,
        keys: &[MessageKey],
    ) -> Result<(Finished, Vec<MessageKey>)> {
        let (db, user, task) = (&self.db, attempt.user, attempt.task);
        // Begun first, so that an erasure after the messages are read makes the commit fail.
        let mut tx = attempt.transaction()?;
        let (mut scope, mut rest, mut messages) = (None, Vec::new(), Vec::new());
        let mut done = Batch::new(user.clone());
        let queued = db.get_many(user, UNCONSOLIDATED, keys)?;
        let records = db.get_many(user, MESSAGES, keys)?;
        for ((&key, queued), record) in keys.iter().zip(queued).zip(records) {
            let Some(queued) = queued else { continue };
            // A damaged message is dropped, so that it cannot block the queue.
            let message = record.and_then(|record| storage::decode_message(user, &record).ok());
            if let Some(message) = message {
                let subject = message.subject();
                let speaker = FactScope::new(subject, message.agent.as_deref());
                if *scope.get_or_insert_with(|| speaker.clone()) != speaker {
                    rest.push(key);
                    continue;
                }
                let retry = Retry::decode(&queued.value);
                let has_changed = tx.remove_outdated(&message, retry.is_new);
                // Facts that came with it, from an export, need not be consolidated again.
                let (conversation, id) = (&message.conversation, &message.id);
                let is_read = tx.said_in(conversation, id).iter().any(|(_, fact)| {
                    fact.sources.iter().any(|it| it.is(conversation, id) && !it.detached)
                });
                if message.role == Role::User && (has_changed || !is_read || retry.again) {
                    messages.push((key, Arc::new(Sanitised::speech(message, db.secrets()))));
                }
            }
            done.expect(UNCONSOLIDATED, key, Some(queued.version));
            done.delete(UNCONSOLIDATED, key);
        }
        tx.stage(None);
        drop(tx);
        attempt.scope = scope;
        let mut finished = match messages.is_empty() {
            true => attempt.finish(Value::Null)?,
            false => task.procedure.run(attempt, messages)?,
        };
        let mut batch = finished.batch.take().map_or_else(|| db.batch_in_epoch(user), Ok)?;
        batch.append(done);
        Ok((Finished { batch: Some(batch), ..finished }, rest))
    }

    /// Runs a task once for each subject and agent, and returns true if there is more to do. If
    /// not, it deletes `due`, the user's entry in the task's queue.
    pub(super) fn run_backend(
        &self,
        user: &Partition,
        task: &Task,
        due: Option<&Record>,
        report: &mut Report,
    ) -> Result<bool> {
        let cached = self.indexes.load_facts(user)?;
        let mut scopes: BTreeSet<_> =
            cached.facts.read().iter().map(|(_, it)| it.scope()).collect();
        if scopes.is_empty() {
            scopes.insert(FactScope::new(&user.user, None));
        }
        let (mut has_more, mut failure) = (false, None);
        for scope in scopes {
            match self.run_once(user, task, Some(scope), report) {
                Ok(left_some) => has_more |= left_some,
                Err(error) if error.kind() == ErrorKind::Unavailable => return Err(error),
                // A failure for one subject need not hold up the others.
                Err(error) => failure = Some(error),
            }
        }
        if let Some(error) = failure.filter(|_| !has_more) {
            return Err(error);
        }
        if let Some(due) = due.filter(|_| !has_more) {
            let mut batch = Batch::new(user.clone());
            batch.expect(DUE, &*due.key, Some(due.version));
            batch.delete(DUE, &*due.key);
            // A conflict means that new work has come, for the next run.
            self.db.commit_unless_changed(batch)?;
        }
        Ok(has_more)
    }
}
