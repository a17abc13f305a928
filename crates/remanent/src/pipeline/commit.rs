//! Runs an operation, and commits its changes in one batch with the work that they finish.
//!
//! So a crash leaves either the facts or the queued work, and two processes cannot both commit it.

use std::collections::BTreeSet;
use std::sync::Arc;

use remanent_store::{Batch, Partition, Record};
use serde_json::{Map, Value};

use crate::compat::memoryscope::{ACTIONS, Answer, Plan, Run};
use crate::features::facts::Draft;
use crate::inference::Replies;
use crate::memory::Memory;
use crate::model::{ErrorKind, Result, Role};
use crate::storage::{self, DUE, MESSAGES, MessageKey, Owner, Retry, Source, UNCONSOLIDATED};

/// The messages that are still to be read, and the result for the others.
type Consolidated = (Vec<MessageKey>, Answer);

impl Memory {
    pub(crate) fn run_frontend(
        &self,
        user: &Partition,
        plan: &Plan,
        arguments: &Map<String, Value>,
    ) -> Result<Answer> {
        let replies = Replies::default();
        let answer = self.engine.transact(|| {
            let run = Run::new(self, user, None, arguments, &replies);
            run.execute(plan)?;
            let batch = run.take_draft().map(|draft| draft.batch()).transpose()?;
            Ok((batch.and_then(|batch| self.with_due(batch, plan)), run.answer()))
        })?;
        self.after_commit(user, answer)
    }

    /// Erases the facts that a run's workers have asked to.
    fn after_commit(&self, user: &Partition, mut answer: Answer) -> Result<Answer> {
        let mut keys = std::mem::take(&mut answer.forgotten);
        if !keys.is_empty() {
            let stored = Draft::without_model(&self.engine, user)?;
            keys.retain(|&key| stored.get(key).is_some());
        }
        if !keys.is_empty() {
            self.forget_facts(user, &keys)?;
        }
        Ok(answer)
    }

    /// Consolidates queued messages: one run for each speaker and agent.
    pub(crate) fn consolidate(
        &self,
        user: &Partition,
        plan: &Plan,
        arguments: &Map<String, Value>,
        queued: &[Record],
        answer: &mut Answer,
    ) -> Result<()> {
        let keys = queued.iter().map(|record| MessageKey::decode(&record.key));
        let mut keys = keys.collect::<Result<Vec<_>>>()?;
        while !keys.is_empty() {
            let replies = Replies::default();
            let (rest, more) = self.engine.transact(|| {
                self.consolidate_one(Run::new(self, user, None, arguments, &replies), plan, &keys)
            })?;
            keys = rest;
            answer.append(self.after_commit(user, more)?);
        }
        Ok(())
    }

    /// Runs the workflow for the owner of the first message. Returns the other owners' messages.
    fn consolidate_one(
        &self,
        mut run: Run<'_>,
        plan: &Plan,
        keys: &[MessageKey],
    ) -> Result<(Option<Batch>, Consolidated)> {
        let (store, user) = (&*self.engine.store, run.partition);
        // Begun first, so that an erasure after the messages are read makes the commit fail.
        let mut draft = run.draft()?;
        let (mut owner, mut rest, mut messages) = (None, Vec::new(), Vec::new());
        let mut done = Batch::new(user.clone());
        let queued = storage::get(store, user, UNCONSOLIDATED, keys)?;
        let records = storage::get(store, user, MESSAGES, keys)?;
        for ((&key, queued), record) in keys.iter().zip(queued).zip(records) {
            let Some(queued) = queued else { continue };
            // A damaged message is dropped, so that it cannot block the queue.
            let message = record.and_then(|record| storage::decode_message(user, &record).ok());
            if let Some(message) = message {
                let subject = message.subject();
                let speaker = Owner::new(subject, message.agent.as_deref());
                if *owner.get_or_insert_with(|| speaker.clone()) != speaker {
                    rest.push(key);
                    continue;
                }
                let (conversation, id) = (&message.conversation, &message.id);
                let (present, is_users) = (Source::new(&message, 0..0), message.role == Role::User);
                let (own, others): (Vec<_>, Vec<_>) = draft
                    .said_in(conversation, id)
                    .into_iter()
                    .partition(|(_, fact)| is_users && fact.belongs_to(&speaker));
                draft.withdraw(others, |source| source.is(conversation, id));
                draft.withdraw(own, |it| it.is(conversation, id) && !it.is_same_version(&present));
                // Facts that came with it, from an export, need not be read again.
                let is_read = !draft.said_in(conversation, id).is_empty();
                if is_users && (!is_read || Retry::decode(&queued.value).again) {
                    messages.push((key, Arc::new(message)));
                }
            }
            done.expect(UNCONSOLIDATED, key, Some(queued.version));
            done.delete(UNCONSOLIDATED, key);
        }
        draft.stage(None);
        drop(draft);

        run.owner = owner;
        if !messages.is_empty() {
            run.state.lock().messages = messages;
            run.execute(plan)?;
        }
        let mut batch = run.draft()?.batch()?;
        batch.conditions.append(&mut done.conditions);
        batch.writes.append(&mut done.writes);
        Ok((self.with_due(batch, plan), (rest, run.answer())))
    }

    /// Runs a background operation once for each subject and agent. `due` is the user's place in
    /// its queue, which is given up unless there is more to do.
    pub(crate) fn run_backend(
        &self,
        user: &Partition,
        plan: &Plan,
        arguments: &Map<String, Value>,
        due: Option<&Record>,
        answer: &mut Answer,
    ) -> Result<bool> {
        let loaded = self.engine.load_facts(user)?;
        let mut owners: BTreeSet<_> =
            loaded.facts.read().iter().map(|(_, it)| it.owner()).collect();
        if owners.is_empty() {
            owners.insert(Owner::new(&user.user, None));
        }
        let (mut has_more, mut failure) = (false, None);
        for owner in owners {
            let replies = Replies::default();
            let done = self.engine.transact(|| {
                let run = Run::new(self, user, Some(owner.clone()), arguments, &replies);
                run.execute(plan)?;
                let batch = run.take_draft().map(|draft| draft.batch()).transpose()?;
                let batch = batch.and_then(|batch| self.with_due(batch, plan));
                let left_some = batch.is_some() && run.state.lock().has_more;
                Ok((batch, (left_some, run.answer())))
            });
            match done {
                Ok((left_some, more)) => {
                    has_more |= left_some;
                    answer.append(self.after_commit(user, more)?);
                }
                Err(error) if error.kind() == ErrorKind::Unavailable => return Err(error),
                // What fails for one subject need not hold up the others.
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
            // A conflict means that something new has come, for the next run.
            self.engine.commit_unless_changed(batch)?;
        }
        Ok(has_more)
    }

    fn with_due(&self, mut batch: Batch, running: &Plan) -> Option<Batch> {
        if batch.writes.is_empty() {
            return None;
        }
        self.engine.operations.mark_due(&mut batch, Some(&running.name));
        Some(batch)
    }
}

impl Answer {
    /// Joins the answers of several runs.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.notices.append(&mut other.notices);
        match (&mut self.result, other.result) {
            (_, Value::Null) => {}
            (Value::String(text), Value::String(more)) => {
                let heading = ACTIONS;
                let is_list = text.starts_with(heading);
                match more.strip_prefix(heading).filter(|_| is_list) {
                    Some(lines) => text.push_str(lines),
                    None => text.extend(["\n", &more]),
                }
            }
            (result, more) => *result = more,
        }
    }
}
